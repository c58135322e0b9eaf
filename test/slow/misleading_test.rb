# frozen_string_literal: true

require "support/end_to_end"

# Variants that are faster because they are broken, or only for a while.
class MisleadingTest < EndToEnd
  ITEMS = <<~YAML
    scenario:
      data: { id: 1..1000 }
      actions:
        read: { steps: [{ get: "/items/{{id}}" }] }
  YAML

  def against(code, *flags, **options)
    app = rack_app("new = ENV['SIDE'] == 'new'\nid = request.path[/\\d+/].to_i\n#{code}", config: ITEMS)
    compare(app, "--variant", "old", "--variant", "new:env.SIDE=new", *flags, **options).json
  end

  def test_empty_bodies_void_a_gate
    found = against('(new && id % 3 == 0) ? "" : "item " + id.to_s', "--rounds", "2", "--round-time", "1s", "--fail-if-slower", "3%", status: 3)

    assert_match(/undecided .* because the pages of new differ: it answers with empty bodies/, found["answer"].first)
    assert_equal "void", found.dig("gate", "outcome")
  end

  def test_what_varies_is_learned_and_a_diff_holds_no_secret
    found = against(<<~'RUBY', "--rounds", "2", "--set", "env.API_TOKEN=hunter2hunter2")
      "<h1>#{new ? "Product" : "Item"} hunter2hunter2</h1><p>#{(1..9).to_a.shuffle.join(" ")}</p><i>#{rand(1000)}</i><b>#{Process.pid}</b>"
    RUBY
    diff = found.dig("responses", 0, "diff")

    assert_match(/its pages differ at read: GET/, found["answer"].first)
    assert_equal ["- body h1: Item [secret]", "+ body h1: Product [secret]"], diff.grep(/h1/)
    assert_empty diff.grep(/body [pi]:/)
    assert_empty Dir.glob("#{found["run"]}/**/*.{json,html}").select { |path| File.read(path).include?("hunter2") }
  end

  def test_stored_random_ids_are_no_difference_but_a_link_that_loses_one_is
    app = rack_app(<<~'RUBY', boot: 'require "securerandom"; IDS = []', config: <<~YAML)
      IDS << SecureRandom.alphanumeric(6).downcase if request.post?
      lose = ENV["SIDE"] == "new" && request.path == "/broken"
      rows = IDS.last(3).map { |id| "<li id='story_#{id}' data-id='#{id}'><a href='/s/#{id unless lose}/a_title_of_some_length'>a</a>" }
      request.post? ? [303, {"location" => "/s/#{IDS.last}"}, []] : "<ul>#{rows.join}</ul>"
    RUBY
      scenario:
        actions:
          write: { writes: true, steps: [{ post: /stories }] }
          list: { steps: [{ get: /list }] }
          broken: { steps: [{ get: /broken }] }
    YAML
    found = compare(app, "--variant", "old", "--variant", "new:env.SIDE=new", "--rounds", "3", "--counts").json
    counted = found.dig("counts", 0, "endpoints").select { _1["response"].any? }

    assert_equal ["broken: GET /broken"], found["responses"].map { _1["endpoint"] }
    assert_equal ["broken: GET /broken"], counted.map { _1["name"] }
    assert_includes counted.first["response"], "- a @href: /s/[id1]/a_title_of_some_length"
  end

  def test_the_first_rounds_boots_stay_up_and_get_older
    found = against("note Process.pid\nid", "--rounds", "4")
    counts = journal.tally.values.sort
    old = JSON.parse(File.read("#{found["run"]}/run.json")).fetch("old_boots")

    assert_equal 8, counts.size
    assert_equal [journal.first, journal.last].map { |pid| journal.count(pid) }, [old["requests"]] * 2
  end
end
