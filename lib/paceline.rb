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

  # Judges blocks against the first, and prints the result unless it is to be `quiet`.
  #
  #   Paceline.compare { |x| x.report("a") { ... }; x.report("b") { ... } }
  #
  #: (?out: String?, ?quiet: bool, **untyped) { (Suite::BlockComparison) -> void }
  #    -> Compare::Outcome
  def self.compare(out: nil, quiet: false, **options)
    comparison = Suite::BlockComparison.new(Plan::BlockArguments.settings(**options))
    yield comparison
    outcome = comparison.run(out, quiet ? nil : $stderr)
    $stdout.write(outcome) unless quiet
    outcome
  end

  # Judges variants of the app in `dir` against the first, as `paceline compare` does.
  # It prints the result unless it is to be `quiet`. docs/commands.md lists the options.
  #
  #   Paceline.compare_app("shop", vary: {jit: %w[off yjit]}, paths: ["/cart"], rounds: 6)
  #
  #: (?(String | Pathname), ?out: String?, ?quiet: bool, **untyped) -> Compare::Outcome
  def self.compare_app(dir = ".", out: nil, quiet: false, **options)
    arguments = Plan::AppArguments.new(dir, **options)
    outcome = Compare::AppComparison.new(arguments).run(out, quiet ? nil : $stderr)
    $stdout.write(outcome) unless quiet
    outcome
  end
end

Zeitwerk::Loader.new.tap do |loader|
  loader.tag = "paceline"
  loader.push_dir("#{__dir__}/paceline", namespace: Paceline)
  loader.ignore("#{__dir__}/paceline/probe", "#{__dir__}/paceline/version.rb")
  loader.ignore("#{__dir__}/paceline/minitest.rb", "#{__dir__}/paceline/rspec.rb")
  loader.collapse("#{__dir__}/paceline/{support,traffic,system,planning,results,engine,features}")
  loader.inflector.inflect("cli" => "CLI", "gc" => "GC")
  loader.setup
end
