# frozen_string_literal: true

require "test_helper"
require "open3"
require "unit/helpers/plans"
require "unit/helpers/properties"

class InvocationTest < Minitest::Test
  include Plans
  include Properties

  def test_it_reads_as_it_was_typed
    flags = {"vary" => ["jit=off,yjit"], "round_time" => "1s", "keep_alive" => false, "path" => ["/a?b=1&c"], "out" => "run", "format" => "json"}

    assert_equal "paceline compare app --vary jit=off,yjit --round-time 1s --no-keep-alive --path '/a?b=1&c'", invocation("app", flags).to_s
  end

  def test_secrets_give_way_to_variables_and_come_back
    typed = invocation("app", "set" => ["env.API_TOKEN=it's hunter22", "jit=off"])
    stored = typed.without_secrets(Paceline::Secrets.new({}).tap { _1.add("it's hunter22") })

    assert_equal 'paceline compare app --set env.API_TOKEN="$PACELINE_SECRET_1" --set jit=off', stored.to_s
    assert_equal typed.to_h, stored.with_secrets("PACELINE_SECRET_1" => "it's hunter22").to_h
    assert_refused("env.API_TOKEN=", "Export PACELINE_SECRET_1") { stored.with_secrets({}) }
  end

  def test_a_shell_reads_any_word_back
    words = []
    forall(G.array(G.one_of(*["'", '"', "$", "`", "\\", " ", "\n", "a", "é", "*", "~", "#", ";"].map { G.constant(_1) }))) { words << _1.join }
    output, = Open3.capture2("sh", "-c", "paceline() { shift; printf '%s\\0' \"$@\"; }; #{invocation(words, {})}")

    assert_equal words, output.force_encoding("UTF-8").split("\0", -1)[0...-1]
  end

  private

  def invocation(argument, flags) = Paceline::Run::Invocation.new("compare", argument, flags, tmp)
end
