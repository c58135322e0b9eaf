# frozen_string_literal: true

require "support/end_to_end"

class CacheTest < EndToEnd
  PHASES = %w[preparing_s booting_s warming_s measuring_s].freeze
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
      File.exist?("left") ? raise("an earlier run's file") : File.write("left", "")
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
    age_by_an_hour
    refute_equal first[1], served[1]
    File.delete("#{tmp}/shared/current")
    File.symlink("b", "#{tmp}/shared/current")
    assert_equal "b", served.first
    write("shared/b/extra/more.rb", "WORDS << :more")
    run = bench(@app, env: variables)

    assert_equal "b+more", journal.last.first
    assert_operator run.json.fetch("time_spent").values_at(*PHASES).min, :>, 0
    assert_operator kept_bytes, :>, 0
    assert_equal 0, kept_bytes("clear")
  end

  private

  def variables
    {"PACELINE_CACHE_SIZE" => nil, "XDG_CACHE_HOME" => "#{tmp}/cache", "SHARED" => "#{tmp}/shared"}
  end

  def journal_path = (@journal_path ||= write("cache/paceline/packages/journal"))

  def kept_bytes(*action)
    paceline("cache", *action, "--format", "json", env: variables).json.dig("bytes", "prepared")
  end

  def age_by_an_hour
    Dir.glob("#{tmp}/cache/paceline/prepared/*/record").each do |file|
      record = Marshal.load(File.binread(file))
      record.time -= 3601
      File.binwrite(file, Marshal.dump(record))
    end
  end

  def served
    check(@app, env: variables)
    journal.last
  end
end
