# frozen_string_literal: true

module Paceline
  module Ci
    # Reads the limits under `budgets:` in paceline.yml.
    class Budgets
      METRICS = {
        "time" => "mean_ms", "p50" => "p50_ms", "p95" => "p95_ms", "p99" => "p99_ms",
        "throughput" => "throughput_rps", "cpu" => "cpu_ms", "memory" => "memory_mb",
        "startup" => "startup_s", "start_up" => "startup_s", "cold_startup" => "cold_startup_s",
        "queries" => "queries", "allocations" => "allocations"
      }.freeze #: Hash[String, String]
      BY_ENDPOINT = %w[time p50 p95 p99 queries allocations].freeze #: Array[String]

      # For each metric's unit: the units that a bound may be written in, with their factors.
      UNITS = {
        "ms" => {"ms" => 1.0, "s" => 1000.0}, "s" => {"s" => 1.0, "ms" => 0.001},
        "MB" => {"mb" => 1.0, "mib" => 1.0, "gb" => 1024.0, "gib" => 1024.0},
        "req/s" => {"req/s" => 1.0, "" => 1.0}, "queries" => {"" => 1.0}, "objects" => {"" => 1.0}
      }.freeze #: Hash[String, Hash[String, Float]]
      EXAMPLES = {"ms" => "300ms", "s" => "5s", "MB" => "400MB"}.freeze #: Hash[String, String]

      # @rbs @node: Plan::Node?
      # @rbs @endpoints: Array[String]?
      # @rbs @unmasked: Hash[String, String]

      #: (String) -> Float
      def self.share(text) = Quantity.fraction(text.strip.delete_prefix("+"), 0.0..1000.0)

      # Without `endpoints`, any endpoint name is accepted. `unmasked` gives the full names of
      # endpoints that have a masked secret in them, and a budget may use either name.
      #
      #: (Plan::Node?, Array[String]?, ?Hash[String, String]) -> void
      def initialize(node, endpoints, unmasked = {})
        @unmasked = unmasked
        @node = node
        @endpoints = endpoints
      end

      #: () -> Array[Limit]
      def limits
        fields = @node&.fields(METRICS.keys + ["endpoints"])
        return [] unless fields

        overall = read(fields.except("endpoints"), nil)
        by_endpoint = fields["endpoints"]&.pairs.to_a.flat_map do |key, node|
          endpoints(key).flat_map { |endpoint| read(node.fields(BY_ENDPOINT), endpoint) }
        end
        overall + by_endpoint
      end

      private

      #: (Hash[String, Plan::Node], String?) -> Array[Limit]
      def read(fields, endpoint)
        fields.flat_map do |name, node|
          if node.items.empty?
            node.fail!("`#{name}` has no limit.", remedy: "Write one like 5%, or remove the line.")
          end

          metric = Metric.fetch(METRICS.fetch(name))
          node.items.map { |item| item.locate { limit(metric, endpoint, item.text) } }
        end
      end

      #: (Metric, String?, String) -> Limit
      def limit(metric, endpoint, text)
        return Limit.new(metric, endpoint, share: Budgets.share(text)) if text.include?("%")

        number, unit = text.downcase.delete(" _").match(/\A(#{Quantity::NUMBER})(.*)\z/o)&.captures
        factor = UNITS.fetch(metric.unit)[unit.to_s] if number
        if factor && (metric.exact || number.to_f.positive?)
          return Limit.new(metric, endpoint, bound: number.to_f * factor)
        end

        raise InputError.new("`#{text}` is no limit for #{metric.label}.", code: :bad_value,
          remedy: "Write a share of the baseline, like 5%, or a bound, " \
            "like #{EXAMPLES.fetch(metric.unit, "20")}.")
      end

      # The endpoints that a key names. An endpoint is called `ACTION: VERB PATH`. Either half
      # matches all endpoints that have it, and a path alone means a GET.
      #
      #: (Plan::Node) -> Array[String]
      def endpoints(key)
        typed = key.text.strip.squeeze(" ").sub(%r{\A/}, "GET /")
        masked = @unmasked.select do |_, name|
          name.casecmp?(typed) || name.downcase.end_with?(": #{typed.downcase}")
        end
        return masked.keys if masked.any?

        known = @endpoints
        return [Secrets.new({}).scrub(typed)] unless known

        steps = known.grep_v(Plan::EndpointNames::FOLLOW_UP)
        text = Regexp.escape(typed)
        matches = [
          known.grep(/\A#{text}( \[\w+\])?\z/i), steps.grep(/\A#{text}: /i),
          steps.grep(/: #{text}( \[\w+\])?( \(\d+\))?\z/i)
        ]
        matches.find(&:any?) ||
          key.fail!("the scenario has no endpoint `#{key.text}`.",
            remedy: Spelling.hint(typed, steps))
      end
    end
  end
end
