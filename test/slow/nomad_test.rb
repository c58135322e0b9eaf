# frozen_string_literal: true

require "shellwords"
require "support/end_to_end"
require "support/nomad_cluster"
require "support/repositories"

class NomadTest < EndToEnd
  include Repositories

  def test_an_app_goes_to_the_nodes_as_git_refs
    env = start_cluster.env
    app = repository_with_two_versions
    refs = ["--vary", "ref=first,HEAD", *on_nomad]

    assert_match(/does not have the commit \h+. Push it first/, compare(app, *refs, env: env, status: 2).err)
    git(app, "push", "--quiet", "origin", "HEAD")
    run = compare(app, *refs, "--rounds", "2", env: env)

    assert_equal %w[first HEAD].map { git(app, "rev-parse", _1).chomp }, run.variants("observed", "commit")
    assert_equal [1, 2], run.json["hosts"].flat_map { _1["rounds"] }.sort
    assert_equal %w[new old], journal.map(&:first).uniq.sort
    assert_empty journal.map(&:last) - NomadCluster::CLIENTS
    assert_failure_is_not_tried_again(app, env)
    assert_empty @cluster.jobs
  end

  def test_a_lost_node_costs_only_its_unfinished_round
    env = start_cluster(secure: true).env
    # The first node hangs in its first round, so that it is always lost at the same point.
    script = %(if [ "$NODE" = one ]; then echo hung >>"$JOURNAL"; sleep 600; fi; echo "took $1")
    serving_archive("work.sh" => script) do |url|
      arguments = ["ab", "sh work.sh 10", "sh work.sh 20", "--extract", 'took (\d+)', "--round-time", "1ms", "--source", url, *on_nomad]
      assert_includes paceline(*arguments, env: env.except("NOMAD_TOKEN"), status: 2).err, "Set NOMAD_TOKEN"
      assert_ctrl_c_stops_the_jobs(arguments, env)
      run = start(*arguments, "--out", "run", "--format", "json", env: env)
      Execution.await("the first node") { journal.size == 2 || !run.running? }
      @cluster.kill("one")

      assert_equal 0, run.status, run.to_s
      assert_verdict_from_the_second_node(run)
    end
  end

  def test_a_search_has_its_runaway_stopped_and_its_winner_confirmed_on_the_nodes
    app = rack_app('($hoard = "x" * (600 << 20)) && sleep if ENV["RAILS_MAX_THREADS"] == "3"; note ENV["NODE"] || "here"; sleep 0.05')
    write("app/config/puma.rb", "threads 1, 1\n")
    fixed = %w[jit=off allocator=glibc workers=0 env.RUBY_GC_HEAP_GROWTH_FACTOR=1.8].flat_map { ["--set", _1] }
    run = paceline("tune", app, *fixed, *%w[--users 3 --memory 150MB --budget 30m --timeout 5m --warmup 1 --round-time 0.2s --format json],
      "--source", "installed", *on_nomad, env: start_cluster.env)

    assert_equal %w[gain threads=2], run.json["tune"].values_at("outcome", "winner")
    assert_match(/\AOn (one|two): threads=3 ran away with memory/,
      run.json.dig("tune", "dropped", 0, "message"))
    assert_operator run.json.dig("tune", "recommended", "peak_mb"), :>, 0
    assert_equal (1..run.json["rounds"]).to_a, run.json["hosts"].flat_map { _1["rounds"] }.sort
    assert_empty @cluster.jobs
  end

  def test_a_history_skips_a_commit_without_an_app
    app = repository_with_two_versions
    git(app, "mv", "config.ru", "gone.ru")
    commit(app, "no-app")
    git(app, "mv", "gone.ru", "config.ru")
    commit(app, "back")
    git(app, "push", "--quiet", "origin", "HEAD")
    run = paceline("history", "record", "second..back", app, *%w[--rounds 2 --warmup 1 --round-time 0.1s --format json], *on_nomad, env: start_cluster.env)

    assert_match(/Skipped: #{git(app, "rev-parse", "no-app")[0, 10]} cannot be measured. On (one|two): .*has no config.ru/, run.err)
    assert_includes run.json["warnings"].map { _1["code"] }, "commits_skipped"
    assert_empty @cluster.jobs
  end

  def test_a_node_command_that_is_not_paceline_is_named
    run = paceline(*%w[ab true --rounds 1 --on nomad --source installed --node-command /bin/true], env: start_cluster.env, status: 3)

    assert_includes run.err, "--node-command"
  end

  def before_teardown
    @cluster&.stop
    Execution.await("the nodes' folders to go", patience: 60) { Dir.glob("#{tmp}/nodes/paceline-*").empty? }
    super
  end

  private

  def on_nomad = ["--on", "nomad", "--node-command", [RbConfig.ruby, "#{ROOT}/bin/paceline"].shelljoin]

  def start_cluster(**options)
    @cluster = NomadCluster.new("#{tmp}/nomad", environment.merge("TMPDIR" => FileUtils.mkdir_p("#{tmp}/nodes").first), **options)
    @cluster.start
  end

  # The second commit is not pushed yet.
  def repository_with_two_versions
    code = ->(version) { %(note "#{version}", ENV["NODE"]; (request.path == "/broken") ? [500, {}, []] : "ok") }
    app = rack_app(code.call("old"))
    commit(app, "first")
    git(tmp, "clone", "--quiet", "--bare", app, "remote.git")
    git(app, "remote", "add", "origin", "#{tmp}/remote.git")
    commit(rack_app(code.call("new")), "second")
    app
  end

  def assert_failure_is_not_tried_again(app, env)
    File.delete(journal_path)
    run = bench(app, "--path", "/broken", *on_nomad, env: env, status: 3)

    assert_match(/On (one|two): .*500/m, run.err)
    assert_equal [1, [1]], [journal.size, run.variants("errors")]
  end

  def assert_ctrl_c_stops_the_jobs(arguments, env)
    run = start(*arguments, env: env)
    Execution.await("the first node") { journal.any? || !run.running? }
    refute_empty @cluster.jobs
    run.signal("INT")

    assert_equal 130, run.status, run.to_s
    assert_empty @cluster.jobs
  end

  def assert_verdict_from_the_second_node(run)
    rounds = Paceline::Run::Folder.new("#{tmp}/run").rounds

    assert_equal [["worse", 1.0]], run.primary.map { _1.values_at("outcome", "change") }
    assert_equal (1..rounds.size).map { Paceline::Seed.derive(run.json["seed"], "round", _1) }, rounds.map(&:seed)
    assert_equal ["two"], run.json["hosts"].map { _1["name"] }
    assert_empty @cluster.jobs
    refute_stored "#{tmp}/run", @cluster.env.fetch("NOMAD_TOKEN")
  end

  # Gives the block the URL of an archive of these files.
  def serving_archive(files)
    files.each { |name, content| write("code/#{name}", content) }
    execute!("tar", "-czf", "code.tar.gz", "-C", "code", ".")
    archive = File.binread("#{tmp}/code.tar.gz")
    TCPServer.open("127.0.0.1", 0) do |server|
      thread = Thread.new { loop { answer(server.accept, archive) } }
      yield "http://127.0.0.1:#{server.local_address.ip_port}/code.tar.gz"
    ensure
      thread&.kill&.join
    end
  end

  def answer(socket, body)
    request = socket.gets("\r\n\r\n").to_s
    socket.write("HTTP/1.1 200 OK\r\nContent-Length: #{body.bytesize}\r\nConnection: close\r\n\r\n", request.start_with?("GET") ? body : "")
  rescue SystemCallError
    nil
  ensure
    socket.close
  end
end
