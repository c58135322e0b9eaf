# frozen_string_literal: true

require_relative "plans"

# Walks a scenario as one user, with the test giving each response.
module Browsing
  include Plans

  def user = (@user ||= Paceline::Scenario::User.new(Paceline::Wire::Target.new(1, host: "app.test")))

  # Each step is a line of YAML.
  def visit(*steps, data: "{}", signing_in: false)
    script = plan("scenario: { data: #{data}, actions: { walk: [#{steps.map { |step|
      "{ #{step} }"
    }.join(", ")}] } }").scenario
    draws = Paceline::Scenario::Draws.new(script.data, 1)
    Paceline::Scenario::Visit.new("walk", script.actions.first.steps, user, draws, signing_in: signing_in)
  end

  def response(body = "", status: 200, **headers)
    lines = {"content-type": "text/html"}.merge(headers).map { |name, value| "#{name}: #{value}\r\n" }
    head = "HTTP/1.1 #{status} X\r\n#{lines.join}content-length: #{body.bytesize}\r\n\r\n"
    Paceline::Wire::ResponseParser.new.feed(head.b + body.b)
  end

  def page(body, **headers) = Paceline::Scenario::Page.new("/", response(body, **headers))

  def answer(visit, body = "", **headers) = visit.receive(visit.request, response(body, **headers))

  def redirect(visit, location, status: 302) = answer(visit, status: status, location: location)

  def wire(visit) = Paceline::Load::Exchange.new(visit).wire

  def assert_fails(part, &)
    assert_raises(Paceline::Wire::Failure, &).tap { |failure| assert_match part, failure.message }
  end
end
