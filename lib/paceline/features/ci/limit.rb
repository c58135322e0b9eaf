# frozen_string_literal: true

module Paceline
  module Ci
    # How much worse one metric may get, in all or for one endpoint: by a share of
    # the baseline's value, or up to a bound in the metric's own unit.
    class Limit
      attr_reader :metric #: Metric
      attr_reader :endpoint #: String?
      attr_reader :share #: Float?
      attr_reader :bound #: Float?

      # One that names no metric is on the `deciding` one.
      #
      #: (Hash[String, untyped], String) -> Limit
      def self.from(stored, deciding)
        new(Metric.fetch(stored["metric"] || deciding), stored["endpoint"], share: stored["share"], bound: stored["bound"])
      end

      #: (Metric, String?, ?share: Float?, ?bound: Float?) -> void
      def initialize(metric, endpoint, share: nil, bound: nil)
        @metric = metric
        @endpoint = endpoint
        @share = share
        @bound = bound
        freeze
      end

      # Whether it takes a diagnostic round, since timed rounds do not count this.
      #
      #: () -> bool
      def counted? = metric.name == "queries" || (metric.exact && !endpoint.nil?)

      #: (?String) -> String
      def label(noun = "request") = "#{metric.label.sub("request", noun)}#{" of #{endpoint}" if endpoint}"

      #: () -> String
      def to_s
        fall = metric.higher_is_better
        return "#{fall ? "-" : "+"}#{Figures.share(share.to_f)}" if share

        "#{fall ? "at least" : "at most"} #{"%.10g" % bound.to_f} #{metric.unit}".strip
      end

      #: () -> Hash[String, untyped]
      def to_h = {"metric" => metric.name, "endpoint" => endpoint, "share" => share, "bound" => bound}
    end
  end
end
