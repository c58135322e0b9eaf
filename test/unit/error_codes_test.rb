# frozen_string_literal: true

require "test_helper"

class ErrorCodesTest < Minitest::Test
  ROOT = File.expand_path("../..", __dir__)
  CODES = Paceline::ErrorCodes::REMEDIES.keys.map(&:to_s)

  def test_the_manual_lists_every_code
    rows = File.read("#{ROOT}/docs/errors.md").partition("## Codes").last.lines
    listed = rows.flat_map { _1.split("|")[2].to_s.scan(/`(\w+)`/).flatten }

    assert_equal CODES.sort, listed.sort
  end

  def test_the_library_raises_only_known_codes
    sources = Dir.glob("#{ROOT}/lib/paceline/**/*.rb").grep_v(%r{/probe/}).map { File.read(_1, encoding: "UTF-8") }
    used = sources.flat_map { _1.scan(/(?:\bcode:|default_code =) :(\w+)/).flatten }

    assert_operator used.size, :>, 200
    assert_empty used.uniq - CODES
  end

  def test_an_error_without_a_remedy_gets_that_of_its_code_in_json_only
    error = Paceline::Error.new("The app did not boot.", code: :boot_failed)

    assert_equal "The app did not boot.", error.message
    assert_includes error.to_h["remedy"], "paceline check"
  end

  def test_a_nodes_failure_keeps_its_fields
    error = Paceline::InputError.new("No app.", code: :not_an_app, variant: "abc", remedy: "Name one.")
    printed, = capture_io { Paceline::CLI::Output.new(%w[round]).finish_with(error) }
    read = Paceline::Fleet::PrintedFailure.parse("Loading {\n#{printed}done\n").to_error(Paceline::InputError, "On one: ")

    assert_equal error.to_h.merge("message" => "On one: No app."), read.to_h
    ["", "no such file", "{\ncut off\n}\n"].each { assert_nil Paceline::Fleet::PrintedFailure.parse(_1) }
  end
end
