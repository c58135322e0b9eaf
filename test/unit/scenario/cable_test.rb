# frozen_string_literal: true

require "test_helper"
require "unit/helpers/browsing"

class CableStepsTest < Minitest::Test
  include Browsing

  Cable = Paceline::Cable
  STREAM = '<turbo-cable-stream-source channel="Own" signed-stream-name="abc--1" data-room-id="7" class="x">' \
    "</turbo-cable-stream-source>"

  # Keeps what it is asked to subscribe to, and opens no socket.
  class Recorder < Cable::Audience
    attr_reader :subscription

    def add(subscription) = nil
  end

  def script(*steps) = plan("scenario: { actions: { chat: [#{steps.map { "{ #{_1} }" }.join(", ")}] } }").scenario

  def subscription(step, html = nil)
    audience = Recorder.new("any")
    draws = Paceline::Scenario::Draws.new({}, 1)
    task = script(step).actions.first.steps.first.task(audience, user, draws, html && page(html))
    task.start(Paceline::Load::Exchange.new(visit("get: /"))) { flunk }
    audience.subscription
  end

  def test_a_message_has_an_endpoint_of_its_own
    found = script("subscribe: Chat", "post: /lines, receive: hello", "perform: speak, receive: hello")
    names = found.actions.first.steps.map { found.endpoints.values_at(*_1.endpoints).grep_v(/redirected|frames/) }

    assert_equal [["chat: subscribe Chat"], ["chat: POST /lines", "chat: POST /lines (received)"], ["chat: perform speak"]], names
  end

  def test_a_subscriber_sends_the_users_cookies_and_the_apps_origin
    user.cookies.store("/", ["session=abc; path=/"])
    found = subscription("subscribe: Chat, with: { room: 7, tags: [a] }, headers: { X-Team: red }")

    assert_equal ["wss://app.test/cable", ['{"channel":"Chat","room":7,"tags":["a"]}']], [found.url, found.identifiers]
    assert_equal ["session=abc", "https://app.test", "https", "red"],
      found.headers.to_h.values_at("Cookie", "Origin", "X-Forwarded-Proto", "X-Team")
  end

  def test_turbo_streams_are_read_from_the_page
    assert_equal ['{"channel":"Own","signed_stream_name":"abc--1","room_id":"7"}'], subscription("subscribe: turbo", STREAM * 2).identifiers
    assert_fails("has no Turbo stream") { subscription("subscribe: turbo", "<p>") }
  end

  def test_only_the_path_of_the_pages_cable_url_is_used
    {"wss://live.example.com:8443/ws?v=1" => "/ws?v=1", "/sockets" => "/sockets", "//live.example.com" => "/"}.each do |url, path|
      assert_equal "wss://app.test#{path}", subscription("subscribe: Chat", %(<meta name="action-cable-url" content="#{url}">)).url
    end
  end

  def test_any_text_is_a_message
    random = Random.new(1)
    pieces = ["{", "}", "[", "]", '"type"', '"message"', '"identifier"', ":", ",", "null", "1", '"é"']
    500.times do
      message = Cable::Message.new(Array.new(random.rand(7)) { pieces.sample(random:) }.join)

      assert_equal 101, message.response.status
    end
    assert_equal "<p>", Cable::Message.new('{"identifier":"a","message":"<p>"}').response.body
    assert_equal '{"type":"own"}', Cable::Message.new('{"identifier":"a","message":{"type":"own"}}').response.body
  end

  def test_slips_are_named
    assert_refused("`receive` needs a subscription", "- subscribe:") { script("post: /, receive: a") }
    assert_refused("`perform` needs a subscription") { script("perform: speak, receive: a") }
    assert_refused("nothing to time", "Add `receive:`") { script("subscribe: Chat", "perform: speak") }
    assert_refused("belongs to the step that causes") { script("subscribe: Chat", "post: /", "receive: a") }
    assert_refused("any message would do") { script("subscribe: Chat", "post: /, receive: ''") }
    assert_refused("paceline.yml:1", "from 1 to 20000") { script("subscribe: Chat, subscribers: many") }
    assert_refused("is not a path") { script("subscribe: Chat, path: 'wss://example.com/cable'") }
    assert_refused("Name a channel") { script("subscribe: ''") }
    assert_refused("a sign-in cannot subscribe") { plan("scenario: { sign_in: [subscribe: Chat] }") }
  end

  def test_a_rate_is_refused
    planned = plan("scenario: { actions: { chat: [subscribe: Chat] } }", rate: "5")

    assert_refused("at a rate", "--users") { Cable::Needs.new(planned.scenario).provide(planned.settings, 1) }
  end
end
