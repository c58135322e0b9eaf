# frozen_string_literal: true

require "test_helper"
require "unit/helpers/plans"

class ScenarioReaderTest < Minitest::Test
  include Plans

  def with_step(step, data: "{}") = plan("scenario:\n  data: #{data}\n  actions:\n    a:\n      - { #{step} }\n")

  def test_data_is_a_range_a_list_rows_or_a_file
    write("people.csv", "name\nann\nbob\n")
    data = with_step('get: "/{{d.name}}"',
      data: "{ a: 1..300, b: 1...3, c: [x, 3.10], d: people.csv, e: [{ Id: 7 }] }").scenario.data

    assert_equal [300, 2, 2, 2, 1], data.values.map(&:size)
    assert_equal [2, 2, "3.10", {"name" => "bob"}, {"id" => "7"}], data.values.map { |pool| pool.at(1) }
  end

  def test_paths_replace_the_actions_and_keep_the_sign_in
    script = plan("scenario: { sign_in: { as: User.first }, actions: { a: [get: /old] } }", path: %w[/a b /a]).scenario

    assert_equal [["GET /a", 2.0], ["GET /b", 1.0]], script.actions.map { |action| [action.name, action.weight] }
    assert_equal "User.first", script.sign_in.as.text({})
  end

  def test_the_scenarios_headers_and_expect_hold_unless_a_step_has_its_own
    script = plan(<<~YAML).scenario
      scenario:
        data: { team: [a, b] }
        headers: { Authorization: "Bearer {{jwt}}", X-Team: "{{team}}" }
        expect: { status: 204 }
        sign_in: [{ post: /token, capture: { jwt: { json: jwt } } }, get: /me]
        actions:
          a: [get: /, { get: /, headers: { authorization: ~, x-team: c }, expect: { status: 201 } }]
    YAML
    draws = Paceline::Scenario::Draws.new({}, 0, known: {"jwt" => "t", "team" => "a"})
    steps = script.sign_in.steps + script.actions.first.steps
    both = {"Authorization" => "Bearer t", "X-Team" => "a"}

    assert_equal [{"X-Team" => "a"}, both, both, {"x-team" => "c"}], steps.map { _1.headers(draws) }
    assert_equal [false, false, true, false], steps.map { _1.expectation.expects?(204) }
    assert_equal %w[team], script.personal.map(&:name)
  end

  def test_mistakes_in_a_sign_in
    {
      "User.first" => "write `sign_in: { as: User.first }`", "{ get: /login }" => "a list of steps",
      "{ sesion: { a: b } }" => "Did you mean `session`?", "{ tokens: user.token }" => "needs names",
      "{ session: { id: ~ } }" => "is empty", "{ tokens: { a.b: c } }" => "name of a token"
    }.each { |text, cause| assert_refused("paceline.yml:1:", cause) { plan("scenario: { sign_in: #{text} }") } }
  end

  def test_each_step_has_an_endpoint_of_its_own
    assert_equal ["", " (redirected)", " (frames)", " (2)", " (2) (redirected)", " (2) (frame side)"].map { "a: GET /#{_1}" },
      plan("scenario: { actions: { a: [get: /, { get: /, frames: [side] }] } }").scenario.endpoints
  end

  def test_a_capture_serves_later_steps_of_its_action_only
    first = "{ get: /, capture: { id: { json: id } } }"

    assert_equal 2, plan(%(scenario: { actions: { a: [#{first}, get: "/{{id}}"] } })).scenario.actions.first.steps.size
    assert_refused("nothing defines {{id}}") { plan(%(scenario: { actions: { a: [#{first}], b: [get: "/{{id}}"] } })) }
  end

  def test_passwords_become_secrets_whatever_their_column_is_called
    write("people.csv", "name,word\nannabel,hunter22\n")
    found = with_step('post: /, with: { user: "{{who.name}}", password: "{{who.word}}", token: typed-in }',
      data: "{ who: people.csv }")

    assert_equal "annabel [secret] [secret]", found.secrets.scrub("annabel hunter22 typed-in")
    refute_match(/hunter22|typed-in/, found.to_h.inspect)
  end

  def test_mistakes_in_a_step_name_their_line
    {
      "gett: /" => "Did you mean `get`?", "get: /, post: /" => "exactly one", "get: issues" => "start with /",
      "get: /, json: {}" => "goes with post", "post: /, json: {}, with: {}" => "both",
      'get: "/{{isue}}"' => "Did you mean `issue`?", 'get: "/{{issue.id}}"' => "no columns", 'get: "/{{issue"' => "never closed",
      'get: "/{{env.PACELINE_NOT_SET}}"' => "not set", "get: /, expect: { status: 20 }" => "100 to 599",
      'get: /, headers: { "a b": c }' => "no header name", 'submit: "form["' => "no CSS selector",
      "get: /, host: 'https://a.test/'" => "no host name", "submit: form, host: a.test" => "the step that gets its page",
      "get: /, frames: sidebar" => "list of ids", "get: /, expect: { json: [{ id: 1 }] }" => "names paths",
      'get: /, capture: { a: { regex: "(" } }' => "no regular expression"
    }.each { |step, cause| assert_refused("paceline.yml:5:", cause) { with_step(step, data: "{ issue: 1..3 }") } }
  end

  def test_mistakes_in_data_and_actions
    assert_refused("paceline.yml:2:", "no values") { with_step("get: /", data: "{ a: 5..1 }") }
    assert_refused("paceline.yml:2:", "Cannot read") { with_step("get: /", data: "{ a: none.csv }") }
    assert_refused("no steps") { plan("scenario: { actions: { a: { weight: 2 } } }") }
    assert_refused("above 0") { plan("scenario: { actions: { a: { weight: 0, steps: [get: /] } } }") }
  end

  def test_a_range_may_have_underscores
    assert_equal 10_000, plan("scenario: { data: { id: 1..10_000 } }").scenario.data["id"].size
  end

  def test_a_mistyped_range_is_not_taken_for_one_value
    ["1-300", "[1..300]"].each do |typed|
      assert_refused("paceline.yml:1", "1..300") { plan("scenario: { data: { id: #{typed} } }") }
    end
  end

  def test_an_action_named_after_a_secret_keeps_its_endpoint_readable
    script = plan("scenario: { actions: { reset password: [get: /reset], accept cookie: [post: /consent] } }").scenario

    assert_equal ["reset password: GET /reset", "accept cookie: POST /consent"], script.endpoints.values_at(0, 3)
  end

  def test_an_expected_text_that_a_comment_swallowed_is_refused
    assert_refused("paceline.yml:6") {
      plan("scenario:\n  actions:\n    a:\n      - get: /\n        expect:\n          text: #1 seller\n")
    }
  end

  def test_a_selector_with_an_unknown_pseudo_class_is_refused
    assert_refused("no CSS selector") { plan("scenario: { actions: { a: [get: /, submit: 'form:visible'] } }") }
  end
end
