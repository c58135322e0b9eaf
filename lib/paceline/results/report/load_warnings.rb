# frozen_string_literal: true

module Paceline
  module Report
    # Checks that a steady load was sent as asked. If not, it names the generator or the server.
    class LoadWarnings < Warnings
      CHECKS = %w[
        stopped_early failed_requests generator_saturated rate_not_sustained unfinished_requests
        cpu_throttled
      ].freeze #: Array[String]

      private

      #: () -> String?
      def stopped_early
        baseline.load.signal ? "The load was interrupted, so this is the result so far." : super
      end

      #: () -> Array[String]
      def generator_saturated
        each_variant do |_, total|
          next unless total.generator_bound?

          wait = total.tally.waits.percentile(90)
          late = ", and a tenth of its requests left #{Figures.number(wait)} ms late or more"
          "The load generator was busy for #{Figures.percent(total.load.busy)} of the time" \
            "#{late if wait}, so it may have been the limit. " \
            "Raise --processes, or give it cores of its own."
        end
      end

      #: () -> Array[String]
      def rate_not_sustained
        each_variant do |name, total|
          next if total.sustained?

          load = total.load
          what = "times grew by #{Figures.number(load.backlog_s)} s"
          what = "#{load.unsent} of #{load.planned} were never sent" if load.unsent.positive?
          generator = "The load generator, and perhaps not the server,"
          culprit = total.generator_bound? ? generator : name
          "#{culprit} did not keep up with #{load}: #{what}. " \
            "The times depend on how long the load lasts. Lower --rate."
        end
      end

      #: () -> String?
      def unfinished_requests
        count = baseline.load.unfinished
        return unless count.positive?

        "The end cut off #{Figures.count(count, "request")} in flight, which no figure includes."
      end
    end
  end
end
