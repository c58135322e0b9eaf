# frozen_string_literal: true

module Paceline
  module Report
    # Checks a steady load: whether it was what was asked for, and if not, who fell short.
    class LoadWarnings < Warnings
      CHECKS = %w[stopped_early failed_requests generator_saturated rate_not_sustained unfinished_requests cpu_throttled].freeze #: Array[String]

      private

      #: () -> String?
      def stopped_early = baseline.load.signal ? "The load was interrupted, so this is the result so far." : super

      #: () -> Array[String]
      def generator_saturated
        each_variant do |_, total|
          next unless total.generator_bound?

          late = total.tally.waits.percentile(90)&.then { |wait| ", and a tenth of its requests left #{Figures.number(wait)} ms late or more" }
          "The load generator was busy for #{Figures.percent(total.load.busy)} of the time#{late}, " \
            "so it may have been the limit. Raise --processes, or give it cores of its own."
        end
      end

      #: () -> Array[String]
      def rate_not_sustained
        each_variant do |name, total|
          next if total.sustained?

          load = total.load
          what = "times grew by #{Figures.number(load.backlog_s)} s"
          what = "#{load.unsent} of #{load.planned} were never sent" if load.unsent.positive?
          culprit = total.generator_bound? ? "The load generator, and perhaps not the server," : name
          "#{culprit} did not keep up with #{load}: #{what}. " \
            "The times depend on how long the load lasts. Lower --rate."
        end
      end

      #: () -> String?
      def unfinished_requests
        count = baseline.load.unfinished
        "The end cut off #{Figures.count(count, "request")} in flight, which no figure includes." if count.positive?
      end
    end
  end
end
