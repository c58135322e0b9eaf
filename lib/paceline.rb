# frozen_string_literal: true

require "zeitwerk"
require_relative "paceline/version"

# The performance lab for Rails apps and Ruby programs.
module Paceline
  # Judges positive values that are paired by round, where lower is better.
  # The verdict holds however often it is asked for as rounds come in.
  #
  #: (Array[Numeric], Array[Numeric], ?confidence: Float, ?margin: Float) -> Stats::Verdict
  def self.judge(baseline, candidate, confidence: 0.95, margin: 0.02)
    Stats::Judge.new(confidence: confidence, margin: margin).paired(baseline, candidate)
  end
end

Zeitwerk::Loader.new.tap do |loader|
  loader.tag = "paceline"
  loader.push_dir("#{__dir__}/paceline", namespace: Paceline)
  loader.ignore("#{__dir__}/paceline/probe", "#{__dir__}/paceline/version.rb")
  loader.inflector.inflect("cli" => "CLI", "gc" => "GC")
  loader.setup
end
