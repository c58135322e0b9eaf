# frozen_string_literal: true

require_relative "abprof/version"
require_relative "abprof/worker"

# ABProf's interface, on Paceline's statistics. A worker needs only this file and the two
# above, which load nothing and run on any Ruby. docs/import.md lists the differences.
module ABProf
  PROPERTIES = [
    :debug, :pvalue, :iters_per_trial, :min_trials, :max_trials, :burnin, :bare,
    :fail_on_divergence, :static_order
  ].freeze #: Array[Symbol]

  SUMMARY_METHODS = {
    "mean" => ->(samples) { samples.sum(0.0) / samples.size },
    "median" => lambda do |samples|
      sorted = samples.sort
      (sorted[(samples.size - 1) / 2] + sorted[samples.size / 2]) / 2.0
    end
  }.freeze #: Hash[String, ^(untyped) -> Float]
  SUMMARY_TYPES = SUMMARY_METHODS.keys.freeze #: Array[String]

  autoload :ABBareProcess, "#{__dir__}/abprof/bare_process"
  autoload :ABHarnessProcess, "#{__dir__}/abprof/harness_process"

  # @rbs!
  #   attr_accessor self.debug: boolish

  class << self
    attr_accessor :debug
  end

  #: (String | Symbol, Array[Numeric]) -> Float
  def self.summarize(method, samples)
    summary = SUMMARY_METHODS[method.to_s]
    raise ArgumentError, "#{method} is no summary. Use mean or median." unless summary

    summary.call(samples)
  end
end
