# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class NestingTest < Minitest::Test
  include Plans

  DEEP = 100_000

  def test_yaml_is_refused_at_its_limit_and_not_at_its_end
    ["[" * DEEP, "{a: " * DEEP, "- " * DEEP, "? " * DEEP, "&a [*a]"].each do |text|
      assert_refused("paceline.yml:2: this is nested more than 32 deep") { plan("\n#{text}") }
    end
  end

  def test_yaml_may_be_as_deep_as_the_limit
    assert_predicate Paceline::Plan::Node.load(write("a.yml", "#{"[" * 32}1#{"]" * 32}")), :list?
  end

  def test_an_alias_counts_as_what_it_stands_for
    assert_refused("paceline.yml:33: this is nested more than 32 deep") { plan(aliases(1)) }
    assert_refused("paceline.yml:7: the file stands for more than 300000 values") { plan(aliases(10)) }
  end

  def test_an_alias_is_the_last_anchor_above_it
    assert_equal %w[1 1 2 2 3], Paceline::Plan::Node.load(write("a.yml", "[&a 1, *a, &a 2, *a, &a 3]")).items.map(&:text)
  end

  def test_a_chain_of_extends_has_a_limit
    40.times { |number| write("#{number}.yml", "extends: #{number + 1}.yml") }

    assert_refused("more than 32 files deep") { plan("extends: 0.yml") }
  end

  def test_a_selector_has_a_limit
    assert_refused("paceline.yml:1", "nested more than 32 deep") { plan("scenario: {actions: {a: [submit: 'a#{":not(a" * 40}#{")" * 40}']}}") }
  end

  def test_database_yml_has_a_limit
    file = Paceline::Stores::DatabaseFile.new(write("database.yml", "[" * DEEP), {})

    assert_refused("database.yml:1: this is nested more than 32 deep") { file.configs(["production"]) }
  end

  def test_json_has_a_limit
    path = write("a.json", "[" * DEEP)

    assert_refused("a.json: this is nested more than 100 deep") { Paceline::Import::JsonFile.new(path, "[" * DEEP) }
    assert_refused("a.json: this is nested more than 100 deep") { Paceline::Import::ResultFile.read(path) }
  end

  def test_html_has_a_limit
    assert_match "nested more than 2000 deep", assert_raises(Paceline::Wire::Failure) { Paceline::Scenario::Page.parse("<div>" * DEEP) }.message
  end

  private

  def aliases(width) = (1..40).map { |level| "a#{level}: &a#{level} [#{(["*a#{level - 1}"] * width).join(", ")}]\n" }.unshift("a0: &a0 1\n").join
end
