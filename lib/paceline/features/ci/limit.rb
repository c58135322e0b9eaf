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

      # A stored limit with no metric applies to the `deciding` metric.
      #
      #: (Run::Record::json, String) -> Limit
      def self.from(stored, deciding)
        metric = Metric.fetch(stored["metric"] || deciding)
        new(metric, stored["endpoint"], share: stored["share"], bound: stored["bound"])
      end

      #: (Metric, String?, ?share: Float?, ?bound: Float?) -> void
      def initialize(metric, endpoint, share: nil, bound: nil)
        @metric = metric
        @endpoint = endpoint
        @share = share
        @bound = bound
        freeze
      end

      # True if it needs a diagnostic round, because timed rounds do not count this.
      #
      #: () -> bool
      def counted? = metric.name == "queries" || (metric.exact && !endpoint.nil?)

      #: (?String) -> String
      def label(noun = "request") = metric.label_for(noun, endpoint)

      #: () -> String
      def to_s
        fall = metric.higher_is_better
        return "#{fall ? "-" : "+"}#{Figures.share(share.to_f)}" if share

        "#{fall ? "at least" : "at most"} #{"%.10g" % bound.to_f} #{metric.unit}".strip
      end

      #: () -> Run::Record::json
      def to_h
        {"metric" => metric.name, "endpoint" => endpoint, "share" => share, "bound" => bound}
      end
    end
  end
end
