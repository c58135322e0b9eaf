# frozen_string_literal: true

require "test_helper"
require "json"

# Users keep their runs and history stores, so every later release must open them.
# Release 0.1 wrote these fixtures, and printed the JSON beside each. Never write them again.
class Format1Test < Minitest::Test
  RUNS = File.expand_path("../../fixtures/runs/format-1", __dir__)
  HISTORY = File.expand_path("../../fixtures/history", __dir__)
  NAMES = Dir.glob("*/", base: RUNS).map { |folder| folder.chomp("/") }
  SENTENCE = / .*\.\z/m
  NUMBER = /\d+(?:\.\d+)?/

  NAMES.each do |name|
    define_method(:"test_#{name}_keeps_its_json") do
      printed = paceline("report", copy_of_run(name), "--format", "json")

      assert_json_kept "#{RUNS}/#{name}.json", printed
    end

    define_method(:"test_#{name}_prints_in_every_format") do
      run = copy_of_run(name)

      Paceline::Report::Formats::NAMES.each do |format|
        refute_empty paceline("report", run, "--format", format)
      end
    end
  end

  %w[app command].each do |series|
    define_method(:"test_the_history_store_keeps_the_json_of_its_#{series}_series") do
      FileUtils.cp_r("#{HISTORY}/format-1", "#{tmp}/store")
      flags = ["--store", "#{tmp}/store", "--series", series, "--out", "#{tmp}/run"]
      printed = paceline("history", tmp, *flags, "--format", "json")

      assert_json_kept "#{HISTORY}/format-1-#{series}.json", printed
    end
  end

  def test_every_kind_of_result_and_every_section_has_a_fixture
    heads = NAMES.map { |name| JSON.parse(File.read("#{RUNS}/#{name}/run.json")) }
    commands = heads.map { |head| head.fetch("command") }

    assert_empty ["compare", *Paceline::Report::Result::KINDS.keys] - commands
    assert_empty Paceline::Report::Result::SECTIONS.keys - heads.flat_map(&:keys)
  end

  def test_the_answer_is_in_text_markdown_and_json
    run = copy_of_run("compare")

    %w[text markdown json].each do |format|
      assert_includes paceline("report", run, "--format", format),
        "quick is 31% faster than slow (95% interval: 26% to 37%)."
    end
  end

  private

  def copy_of_run(name)
    FileUtils.cp_r("#{RUNS}/#{name}", tmp)
    File.join(tmp, name)
  end

  def paceline(*arguments)
    status = nil
    out, err = capture_io { status = Paceline::CLI::Main.call(arguments) }
    assert_equal 0, status, "paceline #{arguments.join(" ")}: #{err}"
    out
  end

  # `run` is the folder's path, which differs for each copy.
  def assert_json_kept(stored_file, printed)
    stored = JSON.parse(File.read(stored_file, encoding: "UTF-8"))
    current = JSON.parse(printed)
    moved = JSON.parse(JSON.generate(stored).gsub(stored.fetch("run"), current.fetch("run")))
    assert_kept moved, current, "JSON"
  end

  # Keys may be added, and a sentence may be reworded if it keeps its numbers.
  def assert_kept(stored, current, place)
    case stored
    when Hash
      assert_kind_of Hash, current, place
      assert_empty stored.keys - current.keys, "#{place} lost keys"
      stored.each { |key, value| assert_kept value, current[key], "#{place}.#{key}" }
    when Array then assert_list_kept stored, current, place
    when SENTENCE
      assert_kind_of String, current, place
      assert_empty stored.scan(NUMBER) - current.scan(NUMBER), "#{place} lost numbers: #{current}"
    when Float then assert_in_epsilon stored, current, 1e-9, place
    when nil then assert_nil current, place
    else assert_equal stored, current, place
    end
  end

  # Sentences may be split or joined, so a list of them is compared as one text.
  def assert_list_kept(stored, current, place)
    assert_kind_of Array, current, place
    if stored.any? && stored.all?(SENTENCE)
      assert_kept stored.join(" "), current.join(" "), place
    else
      assert_equal stored.size, current.size, "the size of #{place}"
      stored.zip(current).each_with_index do |(before, after), index|
        assert_kept before, after, "#{place}[#{index}]"
      end
    end
  end
end
