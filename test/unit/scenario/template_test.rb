# frozen_string_literal: true

require "test_helper"
require "unit/helpers/properties"
require "uri"

class TemplateTest < Minitest::Test
  include Properties

  def fill(text, as, **values)
    Paceline::Scenario::Template.new(text).public_send(as,
      Paceline::Scenario::Draws.new({}, 1, known: values.transform_keys(&:to_s)))
  end

  def test_names_match_in_any_case_and_spelling
    assert_equal "Hi Ann", fill("Hi {{ Who.First-Name }}", :text, who: {"first_name" => "Ann"})
  end

  def test_a_value_is_not_read_as_a_template
    assert_equal '{{b}} \1', fill("{{a}}", :text, a: '{{b}} \1', b: "no")
  end

  def test_a_placeholder_alone_keeps_its_type
    assert_equal [7, "#7"], [fill("{{id}}", :value, id: 7), fill("\#{{id}}", :value, id: 7)]
  end

  def test_paths_and_queries_are_escaped_each_in_their_way
    assert_equal "/a%20b/c%3F%2B?q=a+b%2Fc%3F%2B", fill("/{{v}}?q={{v}}", :url, v: "a b/c?+")
    assert_equal "/a?b=c&d", fill("{{link}}", :url, link: "/a?b=c&d")
  end

  def test_any_value_stays_one_value_of_a_query
    forall(G.printable_string) do |value|
      assert_equal [["q", value], %w[page 2]], URI.decode_www_form(URI(fill("/find?q={{v}}&page=2", :url, v: value)).query)
    end
  end

  def test_words_are_drawn_once_for_an_action
    first, second = fill("{{words 6}}|{{words 6}}", :text).split("|")

    assert_equal [6, first], [first.split.size, second]
  end
end
