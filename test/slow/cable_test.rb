# frozen_string_literal: true

require "support/rails_apps"

class CableTest < EndToEnd
  include RailsApps

  LIVE = <<~YAML
    scenario:
      data: { room: [1, 1, 1, 2] }
      actions:
        write:
          - get: /rooms/{{room}}
          - { subscribe: turbo, subscribers: 20 }
          - { patch: "/rooms/{{room}}", with: { text: "{{words 4}}" }, receive: "{{words 4}}" }
        talk:
          - get: /rooms/1
          - { subscribe: RoomChannel, with: { id: 1 }, subscribers: 40 }
          - perform: speak
            with: { text: "{{words 3}}" }
            receive: { json: { from: ann, text: "{{words 3}}" } }
            capture: { last: { json: others } }
          - get: /rooms/{{last}}
          - { ruby: "RoomChannel.broadcast_to(Room.first, {{words 2}}); nil", receive: "{{words 2}}" }
  YAML
  TIMED = ["write: subscribe turbo", "write: PATCH /rooms/{{room}} (received)", "talk: perform speak"].freeze

  FAILING = <<~YAML
    scenario:
      actions:
        stranger: [{ subscribe: RoomChannel, with: { id: 1 } }]
        silent:
          - get: /rooms/1
          - &room { subscribe: RoomChannel, with: { id: 1 }, subscribers: 3 }
          - { patch: /rooms/1, with: { text: hello }, receive: hello }
        other: [*room, { perform: speak, with: { text: hello }, receive: goodbye }]
        few: [*room, { perform: whisper, with: { text: hello }, receive: hello }]
        raising: [*room, { perform: stumble, receive: hello }]
        rejected: [{ subscribe: RoomChannel, with: { id: 99 } }]
        unknown: [subscribe: RumChannel]
        foreign: [{ subscribe: RoomChannel, headers: { Origin: "https://other.test" } }]
        working: [*room, { perform: speak, with: { text: hello }, receive: hello }]
  YAML
  COMPLAINTS = {
    "stranger" => /turned the connection away \(unauthorized\); add a `sign_in:`/,
    "silent" => /the wait for `hello` on RoomChannel failed: 0 of 3 subscribers had the message after 10 s; check that the step broad/,
    "other" => /others came \(expected the text "goodbye", which the message does not hold\)/,
    "few" => /1 of 3 subscribers had the message.*`transmit`/,
    "raising" => /The log says: RuntimeError - stumbled/,
    "rejected" => /the channel rejected the subscription/,
    "unknown" => /did not confirm the subscription.*Subscription class not found: "RumChannel"/m,
    "foreign" => %r{/cable answered the WebSocket with status 404.*Request origin not allowed}m,
    "working" => /\A\z/
  }.freeze

  def chat(config)
    File.join(tmp, "chat").tap do |app|
      FileUtils.cp_r(File.join(ROOT, "test/fixtures/apps/chat"), app)
      share_gems(app)
      write("#{app}/paceline.yml", config)
      execute!(RbConfig.ruby, "bin/rails", "db:prepare", chdir: app, env: {"RAILS_ENV" => "production"})
    end
  end

  def assert_all_timed(result)
    result["variants"].product(TIMED) do |variant, name|
      assert_operator variant["endpoints"].find { _1["name"] == name }.fetch("mean_ms"), :>, 0
    end
  end

  # 180 subscribers do not fit into the limit that Paceline starts with.
  # The warm-up holds every step, and a message that does not come would end the run.
  def test_each_adapter_delivers_and_the_apps_own_stores_are_left_alone
    app = chat(LIVE)
    contacted = contacted? do |port|
      result = assert_unchanged(outside) do
        compare(app, "--vary", "env.CABLE=async,redis,solid_cable", "--warmup", "60",
          env: {"CABLE_URL" => "redis://127.0.0.1:#{port}/1"}, rlimit_nofile: [128, 4096]).json
      end

      assert_equal [0, 0, 0], result["variants"].map { _1["errors"] }
      round = JSON.parse(File.read(Dir.glob("#{result["run"]}/**/round.json").fetch(0)))
      assert_empty round.values_at("inflation", "by_turns_because").compact, "Sharing a core was tried"
    end

    refute contacted
  end

  def test_several_users_hear_each_other_across_workers
    assert_all_timed(bench(chat(LIVE), "--users", "2", "--set", "workers=2", "--set", "threads=1", "--set", "env.CABLE=redis",
      "--set", "env.CABLE_URL=redis://localhost", "--warmup", "1").json)
  end

  def test_each_failure_has_its_cause_also_behind_nginx
    result = check(chat(FAILING), "--timeout", "10s", "--set", "proxy=nginx", "--format", "json", status: 3).json
    problems = result["actions"].to_h { |action| [action["name"], action["requests"].map { _1["problem"] }.join] }

    COMPLAINTS.each { |name, complaint| assert_match complaint, problems.fetch(name) }
  end

  # Many pings and polls fall into the longer pause. Apache has 64 threads without subscribers.
  def test_pings_and_polls_are_not_counted_and_apache_passes_websockets_on
    app = chat(<<~YAML)
      set: { env.CABLE: solid_cable, proxy: apache }
      scenario:
        actions:
          wait:
            - get: /rooms/1
            - { subscribe: RoomChannel, with: { id: 1 }, subscribers: 80 }
            - ruby: "sleep ENV['PAUSE'].to_f; Room.count"
    YAML
    write("#{app}/config/initializers/pings.rb", "ActionCable::Server::Connections::BEAT_INTERVAL = 0.1")
    run = compare(app, "--vary", "env.PAUSE=0,0.25", "--counts", "--warmup", "3")
    endpoints = run.json.dig("counts", 0, "endpoints")

    assert_equal [[]] * 3, endpoints.map { _1["queries"] + _1["amounts"].except("allocations").keys }
    assert_equal 1, run.variants("metrics", "queries").uniq.size
  end

  def test_the_audit_sees_what_a_channel_does
    findings = paceline("audit", chat(LIVE), "--warmup", "1", "--round-time", "0.1s", "--format", "json").json["findings"]

    assert_includes findings.map { _1.values_at("code", "file", "endpoint") },
      ["n_plus_one", "app/channels/room_channel.rb", "talk: perform speak"]
  end
end
