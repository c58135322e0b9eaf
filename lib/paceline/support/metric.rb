# frozen_string_literal: true

module Paceline
  # The one table of metrics: what each is called, its unit and its direction.
  class Metric
    attr_reader :name #: String
    attr_reader :label #: String
    attr_reader :unit #: String
    attr_reader :higher_is_better #: bool

    # True for a count. It has no rounding, so a tie is a real tie.
    attr_reader :exact #: bool

    # True if variants get a verdict on it. A maximum rests on one request, so it gets none.
    attr_reader :judged #: bool

    # 1 for an amount per request, -1 for requests per second, 0 for other metrics.
    attr_reader :per_request #: Integer

    #: (String, String, String, ?per_request: Integer, ?higher_is_better: bool, ?exact: bool,
    #   ?judged: bool) -> void
    def initialize(name, label, unit, per_request: 0, higher_is_better: false, exact: false,
      judged: true)
      @name = name
      @label = label
      @unit = unit
      @per_request = per_request
      @higher_is_better = higher_is_better
      @exact = exact
      @judged = judged
      freeze
    end

    # `noun` replaces "request", as in "CPU per run".
    #
    #: (String, ?String?) -> String
    def label_for(noun, endpoint = nil)
      "#{label.sub("request", noun)}#{" of #{endpoint}" if endpoint}"
    end

    # The label with the unit.
    #
    #: (?String) -> String
    def title(noun = "request") = "#{label_for(noun)}#{" (#{unit})" unless unit.empty?}"

    ALL = [
      new("mean_ms", "mean time", "ms", per_request: 1),
      new("p50_ms", "median time", "ms"),
      new("p95_ms", "p95 time", "ms"),
      new("p99_ms", "p99 time", "ms"),
      new("max_ms", "longest time", "ms", judged: false),
      new("throughput_rps", "throughput", "req/s", per_request: -1, higher_is_better: true),
      new("cpu_ms", "CPU per request", "ms", per_request: 1),
      new("allocations", "allocations per request", "objects", per_request: 1, exact: true),
      new("memory_mb", "memory", "MB"),
      new("startup_s", "start-up time", "s"),
      new("cold_startup_s", "cold start-up time", "s"),
      new("queries", "queries per request", "queries", per_request: 1, exact: true),
      new("user_ms", "user CPU", "ms"),
      new("system_ms", "system CPU", "ms"),
      new("context_switches", "context switches", ""),
      new("instructions", "instructions", ""),
      new("geomean_ms", "geometric mean time", "ms"),
      new("value", "value", ""),
      new("score", "score", "", higher_is_better: true)
    ].freeze #: Array[Metric]

    # What a run measures, unless its plan lists others.
    USUAL = ALL.take_while { |metric| metric.name != "cold_startup_s" }.freeze #: Array[Metric]

    #: () -> Array[Metric]
    def self.judged = ALL.select(&:judged)

    # Any metric, also one that gets no verdict.
    #
    #: (String) -> Metric
    def self.named(name) = ALL.find { |metric| metric.name == name } || fetch(name)

    # A metric that the user has chosen to judge by.
    #
    #: (String) -> Metric
    def self.fetch(name)
      found = judged.find { |metric| metric.name == name }
      return found if found

      hint = Spelling.hint(name, judged.map(&:name))
      raise InputError.new("`#{name}` is no metric to judge by.", code: :bad_value, remedy: hint)
    end
  end
end
