# frozen_string_literal: true

require "test_helper"
require "yaml"

# Imports a file as the command does, and reads the result as every other command would.
module Importing
  FIXTURES = File.expand_path("../../fixtures/init", __dir__)
  Init = Paceline::Init

  attr_reader :draft, :text, :plan

  def fixture(name) = File.binread(File.join(FIXTURES, name))

  # Gives the scenario as plain values.
  def import(content)
    @draft = Init::Draft.new({})
    Init::InputFile.open(write("input", content)) do |source|
      quiet = Paceline::Experiment::Progress.new(StringIO.new)
      (source.har? ? Init::FromHar.new(source, draft) : Init::FromLog.new(source, draft, quiet)).fill
    end
    @text = Init::Document.new(draft).to_s
    @plan = read_plan
    YAML.safe_load(text).fetch("scenario")
  end

  def refusal(content) = assert_raises(Paceline::InputError) { import(content) }.message

  def notes = draft.notes.join("\n")

  def random_text(random)
    pieces = ["{{", "}}", "{", "x}}", "'", '"', "\\", "\n", "\r\n", "\t", " ", ": ", " #", "- ", "é", "\u2028", "\u0085", "\0", "\e", "\uFEFF",
      "null", "off", "1..3", "007", "a.csv", "&", "*", "%", "+", ",", "[", "]", "<<", "?", "😀"]
    Array.new(random.rand(1..5)) { pieces.sample(random: random) }.join
  end

  private

  def read_plan
    unset = draft.unset_variables.each { |name| ENV[name] = "exported" }
    Paceline::Plan::Experiment.new(tmp, {"config" => write("paceline.yml", text)}, single: true)
  ensure
    unset.each { |name| ENV.delete(name) }
  end
end
