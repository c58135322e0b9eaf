# frozen_string_literal: true

require "test_helper"

class RequestTest < Minitest::Test
  def target(host, headers = {}) = Paceline::Wire::Target.new(1, host: host, headers: headers)

  def lines(bytes) = bytes.split("\r\n").grep(/\A(Host|Cookie|Note|Content-Length|body)/)

  def test_a_request_that_is_sent_again_has_each_new_cookie_and_target
    request = Paceline::Wire::Request.new("POST", "/", {"Note" => "x"}, "body")
    first = target("first")
    second = target("second", "Cookie" => "fixed=1")
    sendings = [[first, nil], [first, "a=1"], [first, "a=2"], [first, nil], [second, nil], [second, "a=3"]]
    sent = sendings.map { |place, cookie| lines(request.wire(place, cookie)) }

    assert_equal [["Note: x", "Content-Length: 4", "body"]], sent.map { _1.last(3) }.uniq
    assert_equal [
      ["Host: first"], ["Host: first", "Cookie: a=1"], ["Host: first", "Cookie: a=2"], ["Host: first"],
      ["Host: second", "Cookie: fixed=1"], ["Host: second", "Cookie: fixed=1; a=3"]
    ], sent.map { _1[..-4] }
  end

  def test_its_own_cookie_header_replaces_the_others
    request = Paceline::Wire::Request.new("GET", "/", {"Cookie" => "own=1"})
    bytes = request.wire(target("app", "Cookie" => "fixed=1"), "a=1")

    assert_equal ["Host: app", "Cookie: own=1"], lines(bytes)
  end
end
