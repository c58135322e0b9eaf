# frozen_string_literal: true

require "test_helper"
require "unit/helpers/experiments"
require "unit/helpers/random_ids"

class ResponsesTest < Minitest::Test
  include Experiments

  CLEAN = /\Anew is 20(\.\d+)?% faster than old \([^)]*\)\.\z/
  WORDS = %w[ash beech cedar elm fir hazel larch lime maple oak pine plane rowan spruce willow yew].freeze

  def random = (@random ||= Random.new(1))

  def item(id) = "<h1>Item #{id}</h1><p>#{WORDS.rotate(id).first(5).join(" ")}</p>"

  # Each side makes a page from an id and the round. Only a scenario that `reads` can be asked again.
  def run_with(before, after, reads: true, ids: 1000, **flags)
    sides = {"old" => [10, before], "new" => [8, after]}.transform_values do |milliseconds, page|
      proc do |slice, round|
        id = (round * 37 + slice.index) % ids
        {ms: milliseconds + round / 1000.0 * milliseconds.fdiv(10).floor, body: page.call(id, round), url: ("/items/#{id}" if reads)}
      end
    end
    experiment(sides, rounds: "5", **flags)
  end

  def items = proc { |id| item(id) }

  def kinds(result) = result.to_h["responses"].map { |found| found["kind"] }

  def assert_broken(kind, result)
    assert_equal [[kind], "undecided"], [kinds(result), comparison(result)["outcome"]]
    assert_match(%r{\Anew against old is undecided after 5 rounds, because the pages of new differ: .* at GET /a\.\z}, result.sentences.first)
  end

  def assert_changed(result)
    assert_equal [["changed"], "better"], [kinds(result), comparison(result)["outcome"]]
    assert_match(%r{faster than old \(.*\), but its pages differ at GET /a\.\z}, result.sentences.first)
  end

  def assert_alike(page, **options)
    found = run_with(page, page, **options)

    assert_match CLEAN, found.sentences.first
    assert_empty found.warnings
  end

  def test_one_empty_body_in_ten_is_no_gain
    ["", "\n", "[]"].each { |empty| assert_broken "empty", run_with(items, proc { |id| (id % 10 == 0) ? empty : item(id) }) }
  end

  def test_an_error_page_is_no_gain
    assert_broken "collapsed", run_with(items, proc { "Something went wrong" })
    assert_broken "collapsed", run_with(items, proc { "Something went wrong" }, ids: 1)
    assert_broken "collapsed", run_with(items, proc { |id| (id % 10 == 0) ? "Something went wrong" : item(id) })
  end

  def test_one_page_for_all_is_no_gain_in_any_language_or_layout
    layout = "<nav>#{WORDS.join(" ") * 5}</nav>"

    assert_broken "collapsed", run_with(proc { |id| layout + item(id) }, proc { "#{layout}<h1>Etwas ging schief</h1>" })
  end

  def test_without_twins_empty_and_collapsed_bodies_are_found_by_their_sizes
    {"empty" => proc { |id| (id % 10 == 0) ? "" : item(id) }, "collapsed" => proc { "Sorry" }}.each do |kind, page|
      run_with(items, page)

      assert_broken kind, rewrite_rounds { |_, variant| variant.merge!("twins" => {}, "pages" => {}) }
    end
  end

  def test_changed_content_keeps_its_outcome_and_is_shown
    found = run_with(items, proc { |id| item(id).sub("Item", "Product") })

    assert_changed found
    [Paceline::Report::Formats::Text, Paceline::Report::Formats::Markdown].each do |format|
      assert_match(%r{GET /a\n +- body h1: Item \d+\n +\+ body h1: Product \d+\n}, format.render(found, verbose: true))
    end
  end

  def test_a_wrong_value_is_a_change_though_no_request_comes_twice
    assert_changed run_with(proc { |id| "<b>#{id * 7}</b>" }, proc { |id| "<b>#{id * 8 + 1}</b>" })
  end

  def test_what_varies_in_the_baseline_is_no_difference
    [true, false].each do |reads|
      assert_alike(proc { |id| "#{item(id)}<ul><li>#{WORDS.shuffle(random: random).join("<li>")}</ul>" }, reads: reads)
      assert_alike(proc { |id| "item #{id} with #{WORDS.sample(4, random: random).join(" ")} #{random.rand(1000)}" }, reads: reads)
      assert_alike(proc { |id| {id: id, lucky: random.rand(2), ads: WORDS.first(random.rand(3))}.to_json }, reads: reads)
    end
  end

  def test_a_page_that_is_empty_by_chance_on_both_sides_is_no_difference
    assert_alike(proc { |id| (random.rand < 0.3) ? "" : item(id) })
  end

  def test_a_value_of_one_boot_is_no_difference
    pid = ->(side) { proc { |id, round| "#{item(id)}<footer>served by #{side + round}</footer>" } }

    assert_match CLEAN, run_with(pid.call(100), pid.call(200)).sentences.first
  end

  # Each request stores a record. A page lists the latest, with the block's link for each.
  def records(shape, &link)
    link ||= proc { |id, title| "/s/#{id}/#{title}" }
    stored = Hash.new { |rounds, round| rounds[round] = [] }
    proc do |number, round|
      rows = (stored[round] << [shape.call(random), WORDS.rotate(number).first(4).join("_")]).last(3)
      rows.map { |id, title| "<li id='story_#{id}' data-id='#{id}'><a href='#{link.call(id, title, rows)}'>#{title}</a>" }.join
    end
  end

  def test_stored_random_ids_are_no_difference
    RandomIds::SHAPES.each do |name, shape|
      assert_match CLEAN, run_with(records(shape), records(shape), reads: false).sentences.first, name
    end
  end

  def test_a_change_in_a_link_with_a_stored_id_is_found
    shape = RandomIds::SHAPES.fetch("base36")
    RandomIds::BROKEN_LINKS.each_value { |link| assert_changed run_with(records(shape), records(shape, &link), reads: false) }
  end

  def test_words_that_are_drawn_for_each_response_are_no_stored_ids
    words = Array.new(25) { RandomIds::SHAPES.fetch("letters").call(random) }
    page = proc { "<p>#{words.sample(random: random)}</p>" }

    5.times { assert_alike(page, reads: false) }
  end

  def test_words_that_only_look_like_ids_are_a_change_as_they_come_back
    code = ->(letters) { proc { |id| "<a href='/#{letters}#{id % 3}'>a</a>" } }

    assert_changed run_with(code.call("abcde"), code.call("vwxyz"), reads: false)
  end

  def test_a_change_beside_what_varies_is_found
    noisy = ->(text) { proc { |id| "#{format(text, id)} lucky #{random.rand(10_000)}" } }

    assert_changed run_with(noisy.call("item %d in stock"), noisy.call("item %d sold out"))
    assert_changed run_with(noisy.call("item %d"), noisy.call("item %d on sale"))
    assert_changed run_with(noisy.call("item %d"), noisy.call("item %d0"))
  end

  def test_another_order_is_a_change_where_the_baseline_keeps_its_own
    assert_changed run_with(proc { "<li>#{WORDS.join("<li>")}" }, proc { "<li>#{WORDS.reverse.join("<li>")}" })
  end

  def test_a_broken_variant_does_not_lead_the_answer
    page = ->(milliseconds, body) { proc { |_, round| {ms: milliseconds + round / 1000.0, body: body} } }
    found = experiment({"old" => page.call(10, "ok"), "broken" => page.call(1, ""), "good" => page.call(8, "ok")}, rounds: "5", round_time: "50ms")

    assert_equal %w[good broken], found.sentences.map { |line| line[/\w+/] }
  end

  def test_a_run_that_has_only_the_counts_of_its_twins_is_judged_by_them
    run_with(items, items)

    assert_changed(rewrite_rounds do |_, variant|
      %w[pages bodies ages visits].each { |key| variant.delete(key) }
      variant["twins"] = {"0" => [5, 5]}
    end)
  end
end
