# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"

class VisitTest < Minitest::Test
  include Browsing

  def captured(capture, body = "", **headers)
    walk = visit("get: /, capture: { it: { #{capture} } }")
    answer(walk, body, **headers)
    walk.draws.values["it"]
  end

  def test_json_keeps_the_types_that_were_typed
    walk = visit(%(post: /, json: { a: 1, b: "1", c: true, d: ~, e: [1.5, off, 007], f: "{{id}}" }), data: "{ id: 4..4 }")

    assert_equal({"a" => 1, "b" => "1", "c" => true, "d" => nil, "e" => [1.5, "off", "007"], "f" => 4},
      JSON.parse(wire(walk).lines.last))
  end

  def test_nested_fields_get_bracketed_names
    body = wire(visit("put: /, with: { post: { title: a, tags: [x, y] } }")).lines.last

    assert_equal [["post[title]", "a"], ["post[tags][]", "x"], ["post[tags][]", "y"]], URI.decode_www_form(body)
  end

  def test_cookies_and_the_csrf_token_last_from_one_action_to_the_next
    answer(visit("get: /"), '<meta name="csrf-token" content="t0ken">', "set-cookie": "sid=1; Secure; HttpOnly")
    sent = wire(visit("delete: /posts/1"))

    assert_includes sent, "Cookie: sid=1\r\n"
    assert_includes sent, "X-CSRF-Token: t0ken\r\n"
  end

  def test_a_value_cannot_add_a_header
    assert_fails("line break") { visit('get: /, headers: { X-A: "{{v}}" }', data: '{ v: ["a\r\nX-B: b"] }').request }
  end

  def test_captures
    assert_equal 9, captured("json: '$.posts[-1].id'", '{"posts": [{"id": 8}, {"id": 9}]}')
    assert_equal "Zoë", captured("css: h1", "<h1> Zoë </h1>")
    assert_equal "/a?b&c", captured("css: a, attr: href", "<a href='/a?b&amp;c'>x</a>")
    assert_equal "17", captured("regex: 'issue (\\d+)'", "\xFF issue 17")
    assert_equal "v1", captured("header: ETag", etag: "v1")
  end

  def test_a_capture_that_finds_nothing_fails
    assert_fails("nothing to capture as `it`") { captured("json: a.b", '{"a": 1}') }
    assert_fails("not JSON") { captured("json: a", "<html>") }
  end

  def test_an_error_status_fails_unless_it_is_expected
    assert_equal :status, assert_fails("error") { answer(visit("get: /"), status: 500) }.kind
    assert_fails("expected status 201 or 204") { answer(visit("get: /, expect: { status: [201, 204] }")) }
    assert_predicate visit("get: /, expect: { status: 404 }").tap { |walk| answer(walk, status: 404) }, :done?
  end

  def test_expected_text_may_be_escaped_by_the_app
    step = %(get: /, expect: { text: "Q&A's" })

    ["Q&A's", "Q&amp;A&#39;s", "Q\\u0026A's"].each { |body|
      assert_predicate visit(step).tap { |walk|
        answer(walk, body)
      }, :done?
    }
    assert_fails("expected the text") { answer(visit(step), "Q and A") }
  end

  def test_a_redirect_is_followed_as_a_browser_does
    {302 => "GET", 303 => "GET", 307 => "POST", 308 => "POST"}.each do |status, verb|
      walk = visit("post: /posts, with: { a: b }")
      redirect(walk, "https://app.test/posts/1 x#top", status: status)

      assert_equal ["#{verb} /posts/1%20x", 1, verb == "POST"],
        [walk.request.to_s, walk.endpoint, wire(walk).end_with?("a=b")]
    end
  end

  def test_an_expected_redirect_is_not_followed
    assert_predicate visit("get: /, expect: { status: 302 }").tap { |walk| redirect(walk, "/next") }, :done?
  end

  def test_redirects_to_other_hosts_and_in_circles_fail
    assert_fails("not on the app's host") { redirect(visit("get: /"), "//other.test/") }
    walk = visit("get: /")
    assert_fails("more than 10 times") { 11.times { redirect(walk, "/") } }
  end
end
