# frozen_string_literal: true

require "test_helper"
require "unit/helpers/random_ids"

class FixLikenessTest < Minitest::Test
  Fix = Paceline::Fix

  def setup
    @random = Random.new(1)
  end

  def test_one_request_in_many_is_enough_and_no_mask_hides_it
    assert changed? { |number, patched| "<a href='/projects/lab/issues/#{(patched && number == 7) ? 1234 : 1233}'>12:30</a>" }
  end

  def test_what_varies_by_itself_is_no_change
    refute changed? { "<p>#{@random.rand(10_000)} views</p><meta content='#{token}'>" }
  end

  def test_a_change_beside_what_varies_is_found
    assert changed? { |_, patched| "<p>#{@random.rand(10_000)} #{patched ? "hits" : "views"}</p>" }
    assert changed? { |_, patched| "<a href='#{token}'></a><a href='/projects/lab/issues/#{patched ? 1 : 2}'></a>" }
    assert changed? { |number, patched| "<meta content='#{token}'><p>a</p>#{"<!-- b -->" if patched && number == 3}" }
  end

  def test_stored_random_ids_are_no_change
    RandomIds::SHAPES.to_a.product([*1..8]) { |(name, shape), _| refute other_links?(shape), name }
  end

  def test_a_change_in_a_link_with_a_stored_id_is_found
    RandomIds::BROKEN_LINKS.each { |name, link| assert other_links?(RandomIds::SHAPES.fetch("base36"), &link), name }
  end

  def test_white_space_counts_where_a_reader_sees_it
    refute changed? { |_, patched| "<ul>#{patched ? "\n" : "\n    "}<li>a</li></ul>" }
    assert changed? { |_, patched| "<a>a</a>#{" " if patched}<a>b</a>" }
    assert changed? { |_, patched| "<pre>a #{" " if patched}b</pre>" }
    assert changed?(type: "text/csv") { |_, patched| "a, #{" " if patched}b" }
  end

  def test_a_type_in_json_counts
    assert changed?(type: "application/json") { |_, patched| patched ? '{"id":"1"}' : '{"id":1}' }
  end

  def test_writes_are_compared_value_by_value
    write = ->(body) { [["UPDATE posts", [body, token]]] }

    refute other_writes? { write.call("text") }
    assert other_writes? { |number, patched| write.call((patched && number == 2) ? "Text" : "text") }
    assert other_writes? { |number, patched| (patched && number == 2) ? [] : write.call("text") }
  end

  private

  # Each boot lists the same two records in every request, under ids of its own.
  def other_links?(shape, &link)
    boots = Array.new(3) { %w[the_first_of_the_stories the_second_of_the_stories].map { [shape.call(@random), _1] } }.cycle
    changed? do |_, patched|
      rows = boots.next
      rows.map do |id, title|
        "<li id='story_#{id}' data-id='#{id}'><a href='#{(patched && link) ? link.call(id, title, rows) : "/s/#{id}/#{title}"}'>a</a>"
      end.join
    end
  end

  def token = "A#{@random.bytes(24).unpack1("H*")}"

  def changed?(type: "text/html")
    differs? do |number, patched|
      response = Paceline::Wire::Response.new("HTTP/1.1 200 OK\r\nContent-Type: #{type}\r\n".b)
      response << yield(number, patched).b
      Fix::Sight.new(0, response, []).answer
    end
  end

  def other_writes? = differs? { |number, patched| Fix::Sight.new(0, nil, yield(number, patched)).writes }

  def differs?
    requests = (1..10).map { |number| [false, false, true].map { |patched| yield number, patched } }
    Fix::Likeness.new(requests).changed.any?
  end
end
