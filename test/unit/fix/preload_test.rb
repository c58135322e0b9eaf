# frozen_string_literal: true

require_relative "editing"

class FixPreloadTest < Minitest::Test
  include Editing

  TOPICS = {"model" => "Topic", "scopes" => %w[latest], "class_methods" => %w[containing]}.freeze
  POSTS = {"model" => "Post", "association" => "posts"}.freeze

  def test_it_follows_the_whole_chain_and_comes_before_the_loading
    assert_equal "@t = Topic.latest.limit(5).preload(:user).to_a # é\n", preload("@t = Topic.latest.limit(5).to_a # é\n")
    assert_equal "é = Topic.containing(q).latest.preload(:user)", preload("é = Topic.containing(q).latest")
    assert_equal "Topic.where.not(id: Topic.select(:id)).preload(:user)", preload("Topic.where.not(id: Topic.select(:id))")
  end

  def test_a_chain_of_several_lines_gets_one_more
    assert_equal "Topic\r\n  .latest\r\n  .limit(5)\r\n  .preload(:user)\r\n", preload("Topic\r\n  .latest\r\n  .limit(5)\r\n", line: 2)
    assert_equal "Topic\n  .limit(5) # a page\n  .preload(:user)\n", preload("Topic\n  .limit(5) # a page\n", line: 2)
  end

  def test_nested_associations_join_an_existing_preload_in_the_files_style
    paths = [%w[details], %w[issue tracker], %w[issue project owner]]

    assert_equal "Topic.preload(:user, :details, :issue => [:tracker, :project => :owner])",
      preload("Topic.preload({:issue => :project}, :user)", paths: paths)
    assert_equal "Topic.all.preload(:details, issue: [:tracker, project: :owner])", preload("Topic.all", paths: paths)
    assert_equal "Topic.all.preload(a: {b: :c})", preload("Topic.all", paths: [%w[a b c]])
  end

  def test_what_it_cannot_read_or_what_may_be_a_join_stays
    assert_equal "Topic.preload(*names).preload(:user)", preload("Topic.preload(*names)")
    assert_equal "Topic.includes(:tags).preload(:user)", preload("Topic.includes(:tags)")
  end

  def test_a_scope_of_the_model_is_a_place_and_that_of_another_model_is_not
    assert_includes preload("class Topic\n  scope :listed, -> { latest }\nend", line: 2), "-> { latest.preload(:user) }"
    assert_nil preload("class Post\n  scope :listed, -> { order(:id) }\nend", line: 2)
    assert_nil preload("class Topic\n  has_many :posts, -> { order(:id) }\nend", line: 2)
  end

  def test_a_variable_counts_if_all_its_values_are_relations_of_the_model
    code = "def index\n  t = a? ? own : own.limit(1)\n  t = t.limit(3) if b?\n  t.limit(2).map(&:user)\nend\ndef own = Topic.latest\n"

    assert_includes preload(code, line: 4), "t.limit(2).preload(:user).map"
    assert_nil preload(code.sub("Topic.latest", "Post.all"), line: 4)
    assert_nil preload(code.sub("own.limit(1)", "[]"), line: 4)
    assert_nil preload(code.sub("def index", "def index(t)"), line: 4)
  end

  def test_a_variable_that_is_read_twice_would_be_loaded_twice
    assert_includes preload("t = Topic.all\nt.each { _1 }", line: 2), "t.preload(:user).each"
    assert_nil preload("t = Topic.all\nt.each { _1 }\nt.size", line: 2)
  end

  def test_code_that_any_model_may_pass_through_is_no_place
    ["@scope.limit(20).to_a", "def page(scope) = scope.limit(20)", "Topic.find(1)", "[Topic.all, Topic.latest]",
      "t = a? ? own : Topic.preload(:tags)", "Topic.where id: 1", "Topic.select { _1 }"].each { assert_nil preload(_1), _1 }
  end

  def test_an_association_gets_it_only_where_it_is_read
    view = "<p>é</p><%# note %>\n<% @topic.posts.each do |post| -%><%= yield %><% end %>"

    assert_includes preload(view, line: 2, origin: POSTS, path: "a.html.erb"), "<% @topic.posts.preload(:user).each do"
    assert_equal "@posts = @topic.posts.preload(:user)", preload("@posts = @topic.posts", origin: POSTS)
    assert_equal "a&.posts&.preload(:user)&.each { _1 }", preload("a&.posts&.each { _1 }", origin: POSTS)
    assert_nil preload("@topic.posts.build", origin: POSTS)
  end

  def test_other_templates_are_not_edited
    assert_unsafe(/only Ruby and ERB/) { preload("- Topic.all", path: "a.haml") }
    assert_unsafe(/cannot parse/) { preload("Topic.all(") }
  end

  private

  def preload(text, line: 1, paths: [%w[user]], origin: TOPICS, path: "app/controllers/a.rb")
    edited(text, path) { Fix::Writers::Preload.at(_1, line, Fix::Origin.new(origin))&.edits(paths) }
  end
end
