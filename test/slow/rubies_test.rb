# frozen_string_literal: true

require "support/end_to_end"

# These install gems from the network for each Ruby, the first time.
class RubiesTest < EndToEnd
  RUBIES = ENV.fetch("PACELINE_RUBIES", "/opt/rubies")

  def test_an_app_that_pins_its_ruby_runs_on_others_with_their_jits
    app = bundled_app(%(ruby "#{RUBY_VERSION}"))
    variants = ["--variant", "own", "--variant", "yjit:ruby=#{RUBIES}/3.4,jit=yjit", "--variant", "zjit:ruby=#{RUBIES}/4.0,jit=zjit",
      "--variant", "impossible:ruby=#{RUBIES}/3.4,jit=zjit"]
    run = assert_unchanged(app) { compare(app, *variants) }

    assert_equal [RUBY_VERSION[0, 3], "3.4", "4.0"], run.variants("observed", "ruby").map { |version| version[0, 3] }
    assert_equal %w[off yjit zjit], run.variants("observed", "jit")
    assert_match(/impossible is left out: Ruby 3.4.* without ZJIT/, run.warnings["left_out"])
  end

  def test_two_versions_of_a_gem
    compare(bundled_app(""), "--vary", "gem.rack=2.2,3.0.8")

    assert_match(/\A2\.2\.\d+(\.\d+)? 3\.0\.8\z/, journal.flatten.sort.join(" "))
  end

  private

  def bundled_app(line)
    rack_app(boot: "note Rack.release").tap do |app|
      write("app/Gemfile", %(source "https://rubygems.org"\n#{line}\ngem "puma"\ngem "rack"\n))
      share_gems(app)
      execute!("bundle", "install", "--local", chdir: app)
    end
  end

  def environment = super.except("GEM_PATH")
end
