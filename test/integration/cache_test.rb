# frozen_string_literal: true

require "support/end_to_end"

class CacheTest < EndToEnd
  SETUP = <<~'RUBY'
    $LOAD_PATH << File.realpath("#{ENV.fetch("SHARED")}/current")
    require "words"
    begin
      require "extra/more"
    rescue LoadError
      nil
    end
    File.write("data", "#{WORDS.join("+")} #{rand}")
  RUBY

  def test_setup_runs_again_only_if_something_that_it_read_has_changed
    skip "Only Linux can trace a step" unless Paceline::Sandbox::Warden::Linux::SUPPORTED

    boot = <<~'RUBY'
      note File.read("data"), File.read("view")
      File.write("data", "changed by the app")
      Dir.glob("#{ENV["XDG_CACHE_HOME"]}/paceline/prepared/*/*") { File.write(_1, "") rescue nil }
    RUBY
    @app = rack_app(boot: boot, config: "setup: ruby --disable-gems setup.rb\n")
    write("app/setup.rb", SETUP)
    write("app/view", "one")
    %w[a b].each { |name| write("shared/#{name}/words.rb", "WORDS = %w[#{name}]") }
    write("shared/b/extra/other.rb")
    File.symlink("a", "#{tmp}/shared/current")
    first = served
    time = File.mtime("#{@app}/view")
    File.utime(time, time, write("app/view", "two"))

    assert_equal ["a", first[1], "two"], served
    File.delete("#{tmp}/shared/current")
    File.symlink("b", "#{tmp}/shared/current")
    assert_equal "b", served.first
    write("shared/b/extra/more.rb", "WORDS << :more")
    assert_equal "b+more", served.first
  end

  private

  def served
    check(@app, env: {"PACELINE_CACHE_SIZE" => nil, "SHARED" => "#{tmp}/shared"})
    journal.last
  end
end
