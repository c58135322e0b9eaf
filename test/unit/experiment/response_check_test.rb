# frozen_string_literal: true

require "test_helper"

class ResponseCheckTest < Minitest::Test
  def work(body, status = 200)
    sample = Paceline::Load::Sample.new(0, :timed, 0.0, 0.01).tap { |made| made.status = status }
    Paceline::Load::Work.new([sample], seconds: 0.01, done: 1.0, answer: body)
  end

  def record(*works, times: 1, secrets: {})
    check = Paceline::Experiment::ResponseCheck.new(2)
    times.times { check.compare(works.map(&:dup)) }
    check.to_h(1, Paceline::Secrets.new(secrets))
  end

  def tally(...) = record(...)["twins"][0]

  def shown(before, after, **options) = record(work(before), work(after), **options).dig("pages", 0, "diff")

  def test_tokens_and_times_may_differ
    assert_equal [1, 0], tally(work("é #{"aB+/" * 9} at 10:41:07 in 3.1 ms"), work("é #{"Zz9_" * 9} at 9:02:55 in 12.75 ms"))
    assert_equal [1, 0], tally(work("less than a minute ago on localhost:4001"), work("2 minutes ago on localhost:39002"))
  end

  def test_other_content_or_another_status_differs
    assert_equal [1, 1], tally(work("25 issues"), work("24 issues"))
    assert_equal [1, 1], tally(work("a" * 5000), work("a" * 50))
    assert_equal [1, 1], tally(work(""), work("", 204))
  end

  def test_only_the_long_id_of_a_path_is_masked
    link = ->(path, id) { work("<a href='/#{path}/#{id}/edit'>") }
    ids = %w[0b9e6c1a-7d52-4f0e-9a41-3c8d2e5f6a7b Zk3mQ8vXw2LpR7tYb4NcH9dF]

    assert_equal [1, 0], tally(link.call("posts", ids.first), link.call("posts", ids.last))
    ids.each { |id| assert_equal [1, 1], tally(link.call("posts", id), link.call("users", id)) }
  end

  def test_equal_twins_all_count_and_of_unequal_ones_a_few_are_kept
    assert_equal [100, 0], tally(work("a"), work("a"), times: 100)
    assert_equal [8, 8], tally(work("a"), work("b"), times: 100)
  end

  def test_concurrent_work_has_no_twin
    assert_nil tally(work(nil), work(nil))
  end

  def test_a_diff_names_the_place_and_leaves_out_what_is_alike
    assert_equal ["- ul li: Tea", "+ ul li: Coffee"], shown("<h1>Menu</h1><ul><li>Tea<li>Milk</ul>", "<h1>Menu</h1><ul><li>Coffee<li>Milk</ul>")
    assert_equal ["- items price: 10", "+ items price: 11"], shown('{"items":[{"id":1,"price":10}]}', '{"items":[{"id":1,"price":11}]}')
    assert_equal ["- text: two", "+ text: 2"], shown("one\ntwo\nthree", "one\n2\nthree")
  end

  def test_a_diff_is_short
    lines = shown("#{"word " * 500}old #{"word " * 500}\n#{(1..50).to_a.join("\n")}", "#{"word " * 500}new #{"word " * 500}")

    assert_equal 6, lines.size
    assert_match(/\A- text: \.\.\..{30}old .{66}\.\.\.\z/, lines.first)
  end

  def test_a_diff_holds_no_secret_and_no_token
    page = <<~HTML
      <meta name="csrf-token" content="short1"><input type="hidden" name="authenticity_token" value="short2">
      <p>correct horse &amp; battery</p><a href="/?api_key=short3">#{"Zm9v" * 6}</a>
    HTML
    parts = [*page.lines.map { |line| shown(line, "<br>", secrets: {"DB_PASSWORD" => "correct horse & battery"}) },
      shown('{"user":{"password":"short4","name":"Ann"}}', '{"user":1}')]

    refute_match(/short\d|horse|Zm9v/, parts.join)
    assert_includes parts.join, "Ann"
  end

  def test_a_body_that_is_no_text_or_no_json_is_compared_too
    assert_match(/\A- text: 3 bytes/, shown("\x00\xFF\x01".b, "\x00\xFF\x02".b).first)
    assert_equal ["- text: {a \uFFFD", "+ text: {b"], shown("{a \xFF".b, "{b")
    assert_equal 2, shown("#{"[" * 5000}a", "#{"[" * 5000}b").size
  end
end
