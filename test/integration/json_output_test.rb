# frozen_string_literal: true

require "support/end_to_end"

class JsonOutputEndToEndTest < EndToEnd
  def test_check_has_its_requests_and_its_failure_in_one_document
    app = rack_app('(request.path == "/broken") ? [500, {}, []] : "<title>Home</title>"')
    run = check(app, "--path", "/?token=hunter22", "--path", "/broken", "--format", "json", status: 3)
    requests = run.json["actions"].flat_map { _1["requests"] }

    assert_equal [true, false], run.json["actions"].map { _1["ok"] }
    assert_equal [[200, "Home"], [500, nil]], requests.map { _1.values_at("status", "title") }
    assert_equal "requests_failed", run.json["error"]["code"]
    assert_includes run.err, "1 of 2 actions failed."
    refute_includes run.out, "hunter22"
  end

  def test_a_boot_failure_names_its_variant_and_phase
    app = rack_app
    write("app/config.ru", %(raise "Bad key \#{ENV["API_KEY"]}"\n))
    run = bench(app, "--format", "json", env: {"API_KEY" => "hunter22hunter22"}, status: 3)
    error = run.json["error"]

    assert_equal ["boot_failed", %w[phase variant], "boot"], [error["code"], error["place"].keys.sort, error["place"]["phase"]]
    assert_includes error["message"], "Bad key [secret]"
    assert_includes error["remedy"], "paceline check"
  end

  def test_init
    app = rack_app
    run = paceline("init", app, "--format", "json")

    assert_equal "#{app}/paceline.yml", run.json["config"]
    assert_equal [true], run.json["actions"].map { _1["ok"] }.uniq
  end
end
