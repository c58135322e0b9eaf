# frozen_string_literal: true

require "test_helper"
require "json"
require "minitest/mock"

class JsonOutputTest < Minitest::Test
  Main = Paceline::CLI::Main
  PRINTS_JSON = /\b(print_json|print_result|print_report|in_session)\b|\boutput\)/

  Main::COMMANDS.each do |name|
    define_method("test_#{name}_takes_format_json") do
      format = json(0, "help", name)["flags"].find { _1["name"] == "--format" }
      error = json(2, name, "--no-such-flag")["error"]

      assert_includes format["choices"], "json"
      assert_equal ["unknown_flag", {"flag" => "--no-such-flag"}], error.values_at("code", "place")
    end

    define_method("test_#{name}_has_a_result_in_json") do
      source = File.read(Object.const_source_location(Main.command(name).name).first)

      assert_match PRINTS_JSON, source
      assert_includes source, "json?" if source.include?("$stdout") && name != "report"
      refute_includes source, "JSON.pretty_generate", "A later failure would be a second document"
    end
  end

  def test_commands_that_measure_nothing
    assert_equal Paceline::VERSION, json(0, "--version")["version"]
    assert_includes json(0, "--help")["commands"].map { _1["name"] }, "compare"
    assert_equal "compare", json(0, "compare", "--help")["name"]
    assert_includes json(0, "completion", "zsh")["script"], "compdef"
    assert_includes json(0, "schema")["properties"], "scenario"
    assert_empty json(0, "runs", tmp)
  end

  {
    %w[nope] => ["unknown_command", {}],
    %w[bench --json] => ["unknown_flag", {"flag" => "--json"}],
    %w[bench --rounds] => ["bad_usage", {"flag" => "--rounds"}],
    %w[bench --rounds many] => ["bad_value", {"flag" => "--rounds"}],
    %w[profile --mode fast] => ["bad_value", {"flag" => "--mode"}],
    %w[compare --vary jit=of,on] => ["bad_value", {"flag" => "--vary"}],
    %w[check one two] => ["bad_usage", {}],
    %w[--rounds 3 bench] => ["bad_usage", {"flag" => "--rounds"}],
    %w[check /no/such/app] => ["not_found", {"file" => "/no/such/app"}]
  }.each do |words, expected|
    define_method("test_the_failure_of_#{words.join("_")}") do
      error = json(2, *words)["error"]

      assert_equal expected, error.values_at("code", "place")
      refute_includes error["message"], error["remedy"] if error["remedy"]
    end
  end

  def test_a_config_has_its_file_and_line
    path = "#{tmp}/paceline.yml"
    write("paceline.yml", "users: 2\nround: 3\n")
    error = json(2, "check", tmp)["error"]

    assert_equal ["bad_config", {"file" => path, "line" => 2}], error.values_at("code", "place")
    assert_equal "#{path}:2: unknown key `round`.", error["message"]
    assert_match(/\ADid you mean `rounds`/, error["remedy"])

    write("paceline.yml", "users: 2\nscenario: a: b\n")
    error = json(2, "check", tmp)["error"]

    assert_equal ["bad_yaml", {"file" => path, "line" => 2}], error.values_at("code", "place")
  end

  def test_a_failure_after_the_result_joins_its_document
    document = failing(Interrupt.new, 130) { |output| output.document = {"rounds" => 2} }

    assert_equal [2, "interrupted"], [document["rounds"], document["error"]["code"]]
  end

  def test_unexpected_exceptions_are_masked
    [KeyError, LoadError, SystemStackError].each do |kind|
      error = failing(kind.new("password=hunter22 \xFF"), 3)["error"]

      assert_equal ["internal_error", __FILE__], [error["code"], error["place"]["file"]]
      assert_match(/please report it/, error["remedy"])
      refute_includes error.to_json, "hunter22"
    end
    assert_equal "system_error", failing(Errno::EACCES.new("/etc"), 3)["error"]["code"]
  end

  def test_a_session_masks_every_field
    error = Paceline::Error.new("token=abc123", remedy: "Drop token=abc123", file: "token=abc123")
    masked = assert_raises(Paceline::Error) { Paceline::Session.new.run { raise error } }

    refute_includes masked.to_h.to_json + masked.inspect, "abc123"
    assert_nil error.exception("Other words").remedy
  end

  def test_only_the_last_format_before_the_command_to_measure_counts
    [%w[ab --nope -- tool --format json], %w[ab --nope --format json --format=text]].each do |words|
      assert_empty capture_io { Main.call(words) }.first
    end
  end

  private

  # Standard error and the status must be the same as without the flag.
  def json(status, *words)
    _, plain = capture_io { assert_equal status, Main.call(words) }
    out, err = capture_io { assert_equal status, Main.call([*words, "--format", "json"]) }
    assert_equal plain.lines.first(1), err.lines.first(1)
    JSON.parse(out).tap { assert_equal status, _1["error"]["exit_status"] unless status.zero? }
  end

  def failing(exception, status)
    perform = lambda do |*, output|
      yield output if block_given? && output.json?
      raise exception
    end
    Main.stub(:perform, perform) { json(status, "bench") }
  end
end
