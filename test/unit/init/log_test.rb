# frozen_string_literal: true

require_relative "importing"
require "uri"
require "zlib"

class InitLogTest < Minitest::Test
  include Importing

  EXPECTED = {
    "data" => {"topic" => "1..3"},
    "actions" => {
      "/topics/:id" => {"weight" => 3, "steps" => [{"get" => "/topics/{{topic}}"}]},
      "/search?q" => {"weight" => 1, "steps" => [{"get" => "/search?q=caf%C3%A9+stop"}]}
    }
  }.freeze

  def test_every_format_gives_the_same_scenario
    %w[rails.log nginx.log lograge.log lograge.json].each do |name|
      assert_equal EXPECTED, import(fixture(name)), name
      assert_match(/Writes are left out.*: 1 \(12\.5%\)/, notes)
      assert_includes notes, "health checks 1 (12.5%), failed requests 2 (25.0%)"
    end
  end

  def test_thrusters_log_keeps_its_query_strings
    requests = [["/search", 'q=a+b\u0026page=2'], ["/tags/c# 100%41?", ""]]
    log = requests.map do |path, query|
      %({"level":"INFO","msg":"Request","path":"#{path}","status":200,"method":"GET","query":"#{query}"}\n)
    end
    paths = import(log.join)["actions"].values.map { _1.dig("steps", 0, "get") }

    assert_equal ["/search?q=a+b&page=2", "/tags/c%23%20100%2541%3F"], paths
    assert_includes notes, "a Thruster log"
  end

  def test_a_query_in_a_field_of_its_own_is_not_added_twice
    log = %w[/a /b?q=1].map { %({"method":"GET","path":"#{_1}","status":200,"args":"q=1"}\n) }

    assert_equal %w[/a?q /b?q], import(log.join)["actions"].keys
  end

  def test_lines_that_are_not_understood_are_counted
    import("junk\n\n#{access(["/a"] * 1200)}more junk\n")

    assert_match(/Skipped 2 lines.*stand for 1,200 \(100/m, notes)
  end

  def test_a_log_reads_the_same_however_it_was_saved
    log = fixture("rails.log")
    halves = log.lines.each_slice(10).map { |lines| Zlib.gzip(lines.join) }
    wide = "\uFEFF#{log}".encode("UTF-16LE")
    ["\xEF\xBB\xBF".b + log, log.gsub("\n", "\r\n"), log.tr("\n", "\r"), log.chomp, wide, Zlib.gzip(log), halves.join, "\xFF\0\n".b + log].each do |saved|
      assert_equal EXPECTED, import(saved)
    end
  end

  def test_a_gzip_file_that_breaks_off_gives_what_came_before
    packed = Zlib.gzip(access(Array.new(5000) { |index| "/topics/#{index * 7919}" }))

    assert_equal ["/topics/:id"], import(packed[0, packed.size / 2])["actions"].keys
    assert_includes notes, "cut short"
  end

  def test_an_untagged_request_with_no_status_does_not_shift_the_others
    lines = [started("/mounted"), started("/gone"), "Completed 404 Not Found in 1ms", started("/here"), "Completed 200 OK in 1ms"]

    assert_equal %w[/here /mounted], import(lines.join("\n"))["actions"].keys
  end

  def test_processes_are_told_apart_without_tags
    lines = [[1, started("/here")], [2, started("/gone")], [1, "Completed 200 OK in 1ms"], [2, "Completed 500 Error in 1ms"]]
    log = lines.each_with_index.map { |(pid, line), index| "I, [2026-03-02T09:00:0#{index}.5 ##{pid}]  INFO -- : #{line}\n" }

    assert_equal ["/here"], import(log.join)["actions"].keys
  end

  def test_secrets_and_harmful_requests_stay_out
    token = "Zk3pQ9xLm2Vb7Nc4Rt8Yw1Hs"
    paths = ["/feed?token=hunter2", "/feed?code=#{token}", "/feed?back=%2Fa%3Fapi_key%3Dhunter2", "/share/#{token}", "/logout",
      "/users/sign_out", "/posts/1/delete", "/posts/1?action=delete", "/passwords/hunter2/edit", "/assets/app.js", "/logo.png"]

    assert_equal ["/feed"], import(access(paths))["actions"].keys
    refute_match(/hunter2|#{token}/, text)
  end

  def test_many_names_in_one_place_are_values
    paths = Array.new(3000) { |index| "/users/name#{index}/posts" } + ["/users/new"] * 1500 + ["/about"] * 300

    assert_equal({"/users/:id/posts" => 1000, "/users/new" => 500, "/about" => 100}, import(access(paths.shuffle(random: Random.new(1))))["actions"].transform_values { _1["weight"] })
  end

  def test_the_apps_routes_group_paths_in_their_order
    numeric = Init::AppFacts::RouteFacts.new("patterns" => {"id" => "\\d+"})
    routes = [
      Init::Route.new("/wiki/new"), Init::Route.new("/wiki/:id", numeric),
      Init::Route.new("/:team/*page")
    ]
    router = Init::Log::Router.new(routes)

    assert_equal %w[/wiki/new /wiki/:id.json /:team/*page /about], %w[/wiki/new /wiki/4.json /wiki/a/b /about].map { router.spec(_1) }
  end

  def test_the_sample_comes_from_the_whole_log
    ids = import(access((1..4000).map { |id| "/topics/#{id}" })).dig("data", "topic")

    assert_equal Init::Log::Group::SIZE, ids.size
    assert_includes 10..30, ids.count { |id| id > 2000 }
  end

  def test_endless_distinct_requests_leave_the_busy_route_its_count
    tally = Init::Log::Tally.new(Init::Log::Router.new([]))
    5000.times { |index| ["/busy", "/odd?name#{index}=1"].each { |path| tally.count("GET", path.b, 200) } }

    assert_operator tally.groups.size, :<=, Init::Log::Tally::GROUPS
    assert_equal ["/busy", 5000], tally.groups.first.then { [_1.name, _1.count] }
    assert_equal 10_000, tally.groups.sum(&:count) + tally.dropped[:rare]
  end

  def test_an_endless_line_is_cut_and_the_next_one_is_read
    sizes = []
    Init::InputFile.open(write("long", "#{"x" * 3_000_000}\nnext\n")) { |source| source.each_line { |line| sizes << line.size } }

    assert_operator sizes.first, :<, 100_000
    assert_equal [5], sizes.drop(1)
  end

  def test_any_value_is_sent_as_it_was_logged
    random = Random.new(1)
    30.times do
      queries = Array.new(5) { URI.encode_www_form("a" => random_text(random), "b[]" => random_text(random)) }
      import(access(queries.map { |query| "/find?#{query}" }))
      target = plan.scenario.actions.first.steps.first.target
      sent = Array.new(5) { target.url(Paceline::Scenario::Draws.new(plan.scenario.data, 0, turn: _1)).delete_prefix("/find?") }

      assert_equal queries.map { URI.decode_www_form(_1) }.sort, sent.map { URI.decode_www_form(_1) }.sort
    end
  end

  def test_a_query_keeps_its_order
    query = "sort%5Bz%5D=1&sort%5Ba%5D=2&lines[][sku]=a&lines[][count]=1&lines[][sku]=b&lines[][count]=2"

    assert_equal [{"get" => "/quote?#{query}"}], import(access(["/quote?#{query}"]))["actions"].values.first["steps"]
  end

  def test_a_target_may_be_a_whole_url
    targets = ["http://app.example/a?q=1", "HTTPS://ann:hunter2@[::1]:8443/a?q=1", "//a?q=1", "/a?q=1#top", "http://app.example", "*"]
    logs = [access(targets), targets.map { started(_1) }.join("\n"), targets.map { "method=GET path=#{_1} status=200\n" }.join,
      targets.map { %({"method":"GET","path":"#{_1.gsub("/", "\\/")}","status":200}\n) }.join]
    logs.each do |log|
      assert_equal({"/a?q" => 4, "/" => 1}, import(log)["actions"].transform_values { _1["weight"] }, log)
      assert_includes notes, "unusable paths 1 "
      refute_includes text, "hunter2"
    end
  end

  def test_damaged_logs_give_a_scenario_or_a_message
    random = Random.new(2)
    %w[rails.log nginx.log lograge.log lograge.json].product([*1..25]) do |name, _|
      log = fixture(name)
      20.times { log[random.rand(log.size), random.rand(3)] = random.rand(2).zero? ? random.bytes(1) : random_text(random).b }
      import(log)
      refute_empty draft.actions
    rescue Paceline::InputError => error
      assert_match(/input holds no/, error.message)
    end
  end

  def test_a_file_with_nothing_to_replay_is_refused
    assert_match(/input is empty/, refusal(""))
    assert_match(/no request that Paceline can read/, refusal("name,price\n"))
    assert_match(/no successful GET.*assets 1/, refusal(access(["/app.css"])))
    assert_match(/damaged gzip/, refusal("\x1F\x8Bnot gzip at all"))
  end

  private

  def started(path) = "Started GET \"#{path}\" for ::1 at 2026-03-02 09:00:00 +0000"

  def access(paths) = paths.map { |path| "::1 - - [02/Mar/2026:09:00:00 +0000] \"GET #{path} HTTP/1.1\" 200 5\n" }.join
end
