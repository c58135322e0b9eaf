# frozen_string_literal: true

require "support/end_to_end"

class StartupTest < EndToEnd
  def test_a_slower_boot_is_measured_to_its_first_response_and_traced_to_its_file
    app = rack_app('sleep ENV["WAIT"].to_f if count == 1; [302, {"location" => "/login"}, []]', boot: 'require "./slow"')
    write("app/slow.rb", 'sleep ENV["WAIT"].to_f')
    run = paceline("startup", app, "--vary", "env.WAIT=0,0.5", "--rounds", "1", "--format", "json")
    metrics = run.variants("metrics").last

    assert_equal %w[startup_s cold_startup_s mean_ms memory_mb], metrics.keys
    assert_operator metrics.values_at("startup_s", "cold_startup_s").min, :>=, 1.0
    assert_equal ["startup_s"], run.primary.map { |comparison| comparison["metric"] }
    assert_operator run.variants("boot_profile", "gems").last.assoc("(the app)")[1], :>=, 0.5
    assert_empty run.warnings
  end

  def test_a_warm_boot_finds_the_cache_of_the_cold_one
    app = rack_app(boot: 'note File.exist?("tmp/cache/kept"); File.write("tmp/cache/kept", "")', config: "setup: touch tmp/cache/kept\n")
    paceline("startup", app, "--rounds", "2")

    assert_equal %w[false true false true], journal.flatten.last(4)
  end

  def test_a_page_that_fails_ends_it
    run = paceline("startup", rack_app("[500, {}, []]"), status: 3)

    assert_match(/status 500.*--path/m, run.err)
  end

  def test_bootsnap_cannot_be_on_in_an_app_without_it
    assert_match(/does not load Bootsnap/, bench(rack_app, "--set", "bootsnap=on", status: 3).err)
  end
end
