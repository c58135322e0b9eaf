# frozen_string_literal: true

module Paceline
  module Run
    # The key "counts" of run.json: what each variant does for a request, beside the baseline.
    class Counts < Record
      AMOUNTS = %w[queries rows allocations partials bytes].freeze #: Array[String]

      # One count for one request, on the baseline and on the variant.
      class Change < Record
        def before = required("before") #: Integer
        def after = required("after") #: Integer
        def difference = after - before #: Integer
      end

      # How often a statement runs, and the line of the app that runs it.
      class Query < Change
        def sql = required("sql") #: String
        def file = raw("file") #: String?
        def line = raw("line") #: Integer?
        def place = file && "#{file}:#{line}" #: String?
      end

      # A status is nil on a side that was not redirected to the endpoint.
      class Status < Record
        def before = raw("before") #: Integer?
        def after = raw("after") #: Integer?

        # Why a side's request failed, if it did.
        def reason = raw("reason") #: String?
      end

      # One endpoint. It holds only the differences that came back when they were checked.
      class Endpoint < Record
        def index = required("endpoint") #: Integer
        def weight = required("weight") #: Float

        # How much it changes the scenario's number of queries, in either direction.
        #
        #: () -> Float
        def weighted_queries = weight * amounts["queries"]&.difference.to_i.abs
        def changed? = !changes.empty? #: bool
        def runs_changed_code? = required("runs_changed_code") #: bool
        def queries = Query.list(changes["queries"]) #: Array[Query]
        def status = Status.optional(changes["status"]) #: Status?

        # A few lines that show how the response changed.
        def response = changes["response"].to_a #: Array[String]

        # Why it fails on both sides, if it does.
        def failure = raw("reason") #: String?

        #: () -> Hash[String, Change]
        def amounts = changes["amounts"].to_h.transform_values { |change| Change.new(change) }

        #: () -> Hash[String, Integer]
        def baseline = AMOUNTS.to_h { |name| [name, required("baseline").fetch(name, 0)] }

        private

        def changes = required("changes") #: Record::json
      end

      # One variant beside the baseline.
      class Variant < Record
        def name = required("name") #: String
        def requests = required("requests") #: Integer
        def endpoints = Endpoint.list(required("endpoints")) #: Array[Endpoint]
        def changed? = endpoints.any?(&:changed?) #: bool

        # The mean of the block's values over the endpoints, by the scenario's weights.
        #
        #: () { (Endpoint) -> Integer } -> Float
        def mean
          all = endpoints
          all.sum(0.0) { |endpoint| endpoint.weight * yield(endpoint) } / all.sum(0.0, &:weight)
        end

        # The baseline's count and the variant's, in each of a gate's passes.
        # Without an endpoint, they are the means over all endpoints.
        #
        #: (Metric, Integer?) -> Array[[Float, Float]]
        def pairs(metric, endpoint)
          weights = endpoints.to_h { |one| [one.index.to_s, one.weight] }
          weights = weights.slice(endpoint.to_s) if endpoint
          required("passes").filter_map do |pass|
            counts = pass.fetch(metric.name).slice(*weights.keys)
            next if counts.empty?

            total = weights.slice(*counts.keys).values.sum
            [0, 1].map do |side|
              counts.sum { |index, pair| pair.fetch(side) * (weights.fetch(index) / total) }
            end
          end
        end
      end

      # Those that were counted. The baseline is not among them.
      def variants = Variant.list(required("variants")) #: Array[Variant]

      #: (String) -> Variant?
      def of(name) = variants.find { |variant| variant.name == name }

      # By the name of each variant: its queries for a request. It is empty for an app without
      # queries. A variant differs from the `baseline` only by the changes that were checked.
      #
      #: (String) -> Hash[String, Float]
      def queries(baseline)
        counted = variants.select { |variant| variant.endpoints.any? }
        usual = counted.first&.mean do |endpoint|
          endpoint.amounts["queries"]&.before || endpoint.baseline.fetch("queries")
        end
        found = counted.to_h do |variant|
          change = variant.mean { |endpoint| endpoint.amounts["queries"]&.difference.to_i }
          [variant.name, [usual.to_f + change, 0.0].max]
        end
        found[baseline] = usual if usual
        found.values.any?(&:positive?) ? found : {}
      end
    end
  end
end
