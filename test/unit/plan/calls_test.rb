# frozen_string_literal: true

require "test_helper"
require_relative "../helpers/plans"

# Snippets, jobs and tests, as a plan holds them.
class PlanCallsTest < Minitest::Test
  include Plans

  DATA = "scenario:\n  data: { id: 7..7, name: ['\"; exit; \#{exit}'] }\n"
  MINITEST = <<~RUBY
    require "test_helper"
    class CartTest < ActiveSupport::TestCase
      setup { test }
      test "adds an item" do
        assert true
      end
      def test_total = assert(true)
      test "later" do
        skip "not yet"
      end
      %w[a b].each { |kind| test("sells \#{kind}") { assert true } }
    end
  RUBY
  RSPEC = <<~RUBY
    RSpec.describe Cart do
      shared_examples("a list") { it("is shared") {} }
      context "when empty" do
        it { is_expected.to be_empty }
        it_behaves_like "a list"
        it "has no body"
        it("is marked", skip: "why") {}
        xit("is off") {}
      end
      xcontext("off") { it("is inside") {} }
    end
  RUBY

  def test_several_snippets_are_the_variants_unless_something_else_is
    read = plan("vary: { jit: [off, yjit] }\nset: { threads: 2 }", code: %w[a b a])

    assert_equal ["a", "b", "a (2)"], read.variants.map(&:name)
    assert_equal [%w[threads=2]] * 3, read.variants.map { _1.knobs.map(&:to_s) }
    assert_equal %w[a b a], read.variants.map { read.scenario.calls.first.definition(_1.command)["source"] }
    assert_equal %w[a b], plan(code: %w[a b], vary: %w[threads=1,2]).scenario.actions.map(&:name)
    assert_equal %w[a b], plan(code: %w[a b], single: true).scenario.actions.map(&:name)
    assert_equal 2, plan(code: %w[a]).variants.size
  end

  def test_a_value_is_never_read_as_code
    odd = "\"; exit; \#{exit}"
    {
      "{{id}} + 1" => 8, "[{{name}}, {{id}}, {{name}}]" => [odd, 7, odd], '"a{{name}}b"' => "a#{odd}b",
      "'a {{name}} \#{b}'" => "a #{odd} \#{b}", "'{{id}}-{{id}}'" => "7-7", "<<~A\n  n{{id}}\nA" => "n7\n",
      '"7"[/{{id}}/]' => "7", "[1].map {{a: {{id}}}}" => [{a: 7}], '"#{{{id}} * 2}"' => "14"
    }.each do |code, expected|
      script = plan(DATA, code: [code]).scenario
      definition = script.calls.first.definition(0)
      values = JSON.parse(script.calls.first.json(Paceline::Scenario::Draws.new(script.data, 1)))
      compiled = RubyVM::InstructionSequence.compile("->(#{definition["parameters"].join(",")}) { #{definition["source"]}\n}")

      assert_equal expected, compiled.eval.call(*values), code
    end
  end

  def test_a_request_holds_values_and_no_code
    script = plan(DATA, code: ["Post.find({{id}})"]).scenario
    user = Paceline::Scenario::User.new(Paceline::Wire::Target.new(1, host: "localhost"))
    request = -> { Paceline::Scenario::Deck.new(script, 1).deal(user).request }

    assert_raises(Paceline::Wire::Failure, &request)
    user.target.call_key = "key"
    bytes = request.call.wire(user.target, nil)

    assert bytes.end_with?("\r\n\r\n[7]")
    refute_includes bytes, "Post"
  end

  def test_secrets_in_a_snippet_are_in_no_name
    {
      'User.authenticate(password: "hunter22x")' => "hunter22x", "u.password =\n  'hunter22x'" => "hunter22x",
      'Api.new("sk_live_51Habc9XyZ12345678abc")' => "sk_live_51Habc9XyZ12345678abc",
      'Api.new("sk_live_51Habc9XyZ12345678")' => "sk_live_51Habc9XyZ12345678"
    }.each do |code, secret|
      read = plan(code: [code, 'User.find_by(login: "user1")'])
      typed = Paceline::Run::Invocation.new("compare", nil, {"code" => [code]}, tmp).without_secrets(read.secrets)

      refute_includes JSON.generate([read.to_h, typed.to_h, read.secrets.scrub("sent #{secret}")]), secret
      assert_equal [code], typed.with_secrets({"PACELINE_SECRET_1" => secret}).flags["code"]
      assert_equal 'User.find_by(login: "user1")', read.variants.last.name
    end
  end

  def test_steps_of_a_scenario
    script = plan(<<~YAML).scenario
      scenario:
        data: { user: 3..3 }
        expect: { text: Sign out }
        actions:
          digest:
            - { ruby: "Post.last\\nPost.first", capture: { id: { json: id } } }
            - { job: "::Mail::DigestJob", args: ["{{user}}", { days: 7 }] }
            - get: /posts/{{id}}
    YAML

    assert_equal ["digest: Post.last; Post.first", "digest: job Mail::DigestJob"], script.calls.map { script.endpoints[_1.endpoint] }
    assert_equal '[3,{"days":7}]', script.calls.last.json(Paceline::Scenario::Draws.new(script.data, 1))
  end

  def test_bad_steps_and_flags_are_refused
    {
      "ruby: 'a +'" => "line 1 of the code is not valid Ruby", "ruby: ''" => "the code is empty",
      "ruby: 'a({{b}})'" => "nothing defines {{b}}", "ruby: 'a.{{b}}'" => "{{b}} stands where Ruby takes no value",
      "ruby: '%w[{{b}}]'" => "takes no value", "job: digest" => "no name of a class", "job: A, ruby: a" => "both",
      "ruby: a, args: [1]" => "`args` goes with `job`", "job: A, expect: { text: a }" => "no result",
      "ruby: a, expect: { status: 200 }" => "no status", "rubi: a" => "Did you mean `ruby`"
    }.each do |step, message|
      assert_refused("paceline.yml:3", message) { plan("scenario:\n  actions:\n    a: [{ #{step} }]\n") }
    end
    assert_refused("--path and --code") { plan("", code: %w[a], path: %w[/]) }
    assert_refused("one at a time") { plan(test: %w[a], users: "2") }
  end

  def test_a_server_at_a_url_runs_no_code
    config = write("paceline.yml", "scenario: { actions: { a: [{ job: DigestJob }] } }")

    assert_refused("the job DigestJob", "Paceline boots") { Paceline::Plan::SiteExperiment.new("http://127.0.0.1:1", {"config" => config}) }
    assert_refused("--code", "Paceline boots") { Paceline::Plan::SiteExperiment.new("http://127.0.0.1:1", {"code" => %w[1]}) }
  end

  def test_each_test_is_an_endpoint_on_the_test_database
    write("test/cart_test.rb", MINITEST)
    write("spec/cart_spec.rb", RSPEC)
    read = plan("setup: bin/rails db:seed\ndatabase: production\nusers: 8", test: %w[test spec/cart_spec.rb test/cart_test.rb:5])

    assert_equal ["CartTest: adds an item", "CartTest: test_total", "CartTest: sells \#{kind}",
      "Cart when empty: line 4", "Cart when empty: a list"], read.scenario.actions.map(&:name)
    assert_equal %w[minitest] * 3 + %w[rspec] * 2, read.scenario.calls.map(&:kind)
    assert_equal ["test", nil, nil, 1], [read.app.rails_env, read.app.setup, read.app.database, read.settings.users]
    assert_equal ["CartTest: adds an item"], plan(test: %w[test/cart_test.rb:5]).scenario.actions.map(&:name)
  end

  def test_tests_that_cannot_be_found_are_refused
    write("test/cart_test.rb", MINITEST)
    write("test/broken_test.rb", "class A\n  def")

    assert_refused("has no test/none_test.rb") { plan(test: %w[test/none_test.rb]) }
    assert_refused("has no #{__FILE__}") { plan(test: [__FILE__]) }
    assert_refused("no test to run in test/cart_test.rb:1") { plan(test: %w[test/cart_test.rb:1]) }
    assert_refused("broken_test.rb:2 is not valid Ruby") { plan(test: %w[test/broken_test.rb]) }
  end
end
