# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"

class ScenarioJsonTest < Minitest::Test
  include Browsing

  POSTS = '{"posts": [{"id": 7, "title": "Hi"}], "a.b": true, "next": null}'
  QUERY = 'post: /api, json: { query: "query Posts { posts { id } }" }'

  def passes?(step, body, **data)
    walk = visit(step, **data)
    answer(walk, body, "content-type": "application/json")
    walk.done?
  end

  def test_expected_values_and_paths
    ['{ "posts[0].id": 7 }', "{ posts: [{ title: Hi }], next: ~ }", "{ a.b: true }", "posts",
      '[posts, "posts[0].title"]', '{ posts.0.id: "{{id}}" }'].each do |json|
      assert passes?("get: /, expect: { json: #{json} }", POSTS, data: "{ id: [7] }"), json
    end
  end

  def test_a_difference_names_its_place
    {
      '{ "posts[0].id": 8 }' => "`posts[0].id` in the JSON to be 8, and it is 7",
      "{ posts: [] }" => "to be [], and it is a list of 1",
      "{ posts: [{ title: Ho }] }" => "`posts[0].title` in the JSON",
      '{ gone: "" }' => "missing or null",
      "{ gone: { id: ~ } }" => "missing or null",
      "[posts, next]" => "to have `next`"
    }.each { |json, message| assert_fails(message) { passes?("get: /, expect: { json: #{json} }", POSTS) } }
    assert_fails("not JSON") { passes?("get: /, expect: { json: posts }", "<html>") }
  end

  def test_graphql_errors_are_a_failure_unless_they_are_expected
    errors = '{"data": null, "errors": [{"message": "No such field"}]}'

    assert_fails("has errors: No such field") { passes?(QUERY, errors) }
    assert_fails("No such field") { passes?("post: /graphql, json: [{ id: 1 }]", "[{}, #{errors}]") }
    assert passes?("#{QUERY}, expect: { json: errors }", errors)
    assert passes?(QUERY, '{"data": {"save": {"errors": ["x"]}}, "errors": []}')
    assert passes?("post: /search, json: { query: query planner }", errors)
  end

  def test_an_endpoint_is_named_after_its_operation
    {
      'query: "# all\nquery Posts($n: Int) { posts { id } }"' => "Posts",
      'query: "fragment F on Post { id } mutation Save { save { ...F } }"' => "Save",
      'query: "{ viewer { id } }"' => "viewer",
      'query: "query A { a } query B { b }", operationName: B' => "B"
    }.each do |body, name|
      script = plan("scenario: { actions: { a: [{ post: /graphql, json: { #{body} } }] } }").scenario

      assert_equal "a: POST /graphql [#{name}]", script.endpoints.first
    end
  end
end
