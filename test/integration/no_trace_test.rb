# frozen_string_literal: true

require "support/end_to_end"

class NoTraceTest < EndToEnd
  WRITER = 'File.write("data.txt", "changed"); File.write(__dir__ + "/uploads/new.txt", "new"); "ok"'
  CALLER = 'begin; TCPSocket.new("127.0.0.1", ENV["PEER"]).close; rescue SystemCallError; end if count == 1; "ok"'

  def test_the_checkout_and_what_it_links_to_stay_as_they_are
    app = rack_app(WRITER, boot: 'note File.read("data.txt"), File.read("built.txt"), File.read("seeded.txt")', config: <<~YAML)
      build: echo built > built.txt
      setup: echo seeded > seeded.txt
    YAML
    write("app/data.txt", "original")
    File.symlink(File.dirname(write("shared/old.txt")), "#{app}/uploads")
    assert_unchanged(app, "#{tmp}/shared") { compare(app, "--vary", "env.A=1,2", "--rounds", "2") }

    assert_equal [%w[original built seeded]] * 4, journal.flatten.each_slice(3).to_a
  end

  def test_a_write_beside_the_checkout_does_not_reach_the_original
    app = rack_app('File.write("../shared/count.txt", "changed"); "ok"')
    write("shared/count.txt", "original")

    assert_unchanged("#{tmp}/shared") { check(app) }
  end

  def test_a_read_only_checkout_works_for_an_ordinary_user
    app = rack_app(WRITER)
    write("app/data.txt", "original")
    write("app/uploads/old.txt")
    FileUtils.chmod_R("a=rX", app)
    run = assert_unchanged(app) { bench(chdir: app, **plain_user) }

    assert_equal [0], run.variants("errors")
    assert_path_exists "#{run.json["run"]}/rounds/0001/round.json"
  end

  def test_outbound_connections_are_refused_and_listed
    contacted = contacted? do |port|
      run = bench(rack_app(CALLER), env: {"PEER" => port.to_s})

      assert_includes run.warnings.fetch("connections_refused"), "127.0.0.1:#{port}"
    end

    refute contacted
  end

  def test_a_request_that_fails_on_a_refusal_says_so
    contacted = contacted? do |port|
      app = rack_app(%(Net::HTTP.start("127.0.0.1", #{port}) { "ok" }), boot: 'require "net/http"')

      assert_match(/127.0.0.1:#{port} were refused; `allow_hosts:`/, check(app, status: 3).out)
    end

    refute contacted
  end

  def test_allow_hosts_lets_a_connection_through
    contacted = contacted? do |port|
      run = bench(rack_app(CALLER, config: %(allow_hosts: ["127.0.0.1:#{port}"])), env: {"PEER" => port.to_s})

      refute_includes run.warnings.keys, "connections_refused"
    end

    assert contacted
  end

  def test_no_secret_reaches_the_run_folder_or_the_output
    app = rack_app(<<~RUBY, config: <<~YAML)
      warn "saw \#{request.params.values} \#{request.cookies.values} \#{env["HTTP_X_API_KEY"]}"
      warn "has \#{ENV.values_at("SECRET_KEY_BASE", "PAYMENT_TOKEN", "MAIL_PASSWORD")}"
      note ENV["SECRET_KEY_BASE"]
      raise "cannot use \#{ENV["MAIL_PASSWORD"]}" if count == 4
      [200, {"set-cookie" => "session=quince-quince-quince"}, ["ok"]]
    RUBY
      scenario:
        data:
          account: accounts.csv
        sign_in:
          - post: /enter
            with: { login: "{{account.login}}", password: "{{account.password}}" }
        actions:
          read:
            steps:
              - get: /
                headers: { X-Api-Key: medlar-medlar }
    YAML
    write("app/accounts.csv", "login,password\nann,damson-damson\n")
    run = bench(app, "--set", "env.MAIL_PASSWORD=rowan-rowan", "--out", "run", env: {"PAYMENT_TOKEN" => "sloe-sloe"}, status: 3)
    secrets = %w[quince medlar damson rowan sloe-sloe] + journal.first

    assert_includes File.read("#{tmp}/run/rounds/0001/1.log"), "saw"
    refute_stored "#{tmp}/run", *secrets
    secrets.each { |secret| refute_includes run.out + run.err, secret }
  end
end
