# frozen_string_literal: true

require_relative "../fixtures/init/shop_app"

class InitTest < EndToEnd
  include ShopApp

  LOG = File.join(ROOT, "test/fixtures/init/nginx.log")
  ACCOUNT = {"PACELINE_LOGIN" => "ann@example.com", "PACELINE_PASSWORD" => "open sesame"}.freeze

  def test_an_app_with_a_sign_in_form_gets_a_scenario_that_works
    share_gems(shop)
    run = paceline("init", shop, env: ACCOUNT)

    assert_equal ["/", "/products/:id", "/products/:product_id/orders/:id"], scenario["actions"].keys.sort
    assert_equal ["café", "tea pot", "{{mug}}"], scenario.dig("data", "product")
    assert_equal [1, 3, 5], scenario.dig("data", "product_order_row").map { _1["order"] }.sort
    assert_match(%r{# Left out: GET /broken gave status 500.*out of order}, written)
    assert_includes written, "# Left out /reports/:year: no record gives its :year."
    assert_includes run.out, "Export PACELINE_LOGIN, PACELINE_PASSWORD"
    refute_match(/sesame|logout|bye|zap/, written)
    check(shop, env: ACCOUNT)
    assert_empty journal
  end

  def test_a_rack_app_gets_a_minimal_file
    app = rack_app
    paceline("init", app)

    assert_equal({"actions" => {"/" => {"weight" => 1, "steps" => [{"get" => "/"}]}}}, scenario(app))
    assert_includes check(app).out, "Every action works."
  end

  def test_an_app_with_no_working_page_is_a_failure
    app = rack_app("[404, {}, []]")

    assert_includes paceline("init", app, status: 3).err, "no action works yet"
    assert_includes written(app), "# Left out: GET / gave status 404."
  end

  def test_a_log_keeps_only_the_values_that_work_on_the_app
    app = rack_app('(request.path == "/topics/2" || request.path == "/search") ? [404, {}, []] : "ok"')
    paceline("init", app, "--from", LOG)

    assert_includes written(app), "stand for 3 (37.5%)"
    assert_equal [{"topic" => [1, 3]}, ["/topics/:id"]], [scenario(app)["data"], scenario(app)["actions"].keys]
  end

  def test_a_log_is_imported_even_if_the_app_does_not_boot
    app = rack_app(boot: 'raise "no boot"')

    assert_match(/The actions are untried.*Cause: .*no boot/, paceline("init", app, "--from", LOG).out)
    assert_equal 2, scenario(app)["actions"].size
  end

  def test_a_secret_in_a_boot_error_is_neither_printed_nor_written
    app = rack_app(boot: 'raise "cannot reach postgres://app:hunter22@localhost/shop"')
    shown = paceline("init", app, "--from", LOG).out

    assert_match(/Cause: .*cannot reach/, shown)
    refute_includes shown + written(app), "hunter22"
  end

  def test_a_file_is_replaced_only_by_force_and_keeps_its_setup
    write("paceline.yml", "setup: 'echo \"a: b\"'\n")

    assert_includes paceline("init", "--from", LOG, status: 2).err, "--force"
    paceline("init", "--from", LOG, "--config", "perf/other.yml")
    assert_equal "setup: 'echo \"a: b\"'\n", written(tmp)
    paceline("init", "--from", LOG, "--force")
    assert_equal File.read(File.join(tmp, "perf/other.yml")), written(tmp)
    assert_equal 'echo "a: b"', YAML.safe_load(written(tmp))["setup"]
  end

  def test_a_replaced_file_keeps_its_job_workers_and_stays_private
    File.chmod(0o600, file = write("paceline.yml", "host: shop.test\nprocesses: { jobs: bin/jobs }\n"))
    paceline("init", "--from", LOG, "--force")

    assert_equal ["shop.test", {"jobs" => "bin/jobs"}], YAML.safe_load_file(file).values_at("host", "processes")
    assert_equal 0o600, File.stat(file).mode & 0o777
  end

  def test_bad_input_writes_nothing
    log = write("access.log", File.read(LOG))

    assert_includes paceline("init", status: 2).err, "no config.ru"
    assert_includes paceline("init", "--from", "missing.log", status: 2).err, "Cannot read missing.log"
    assert_includes paceline("init", "--from", log, "--config", log, "--force", status: 2).err, "is the file to import"
    assert_empty Dir.glob("**/*.yml", base: tmp)
  end
end
