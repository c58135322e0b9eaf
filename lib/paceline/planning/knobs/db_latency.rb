# frozen_string_literal: true

module Paceline
  module Knobs
    # The time that is added to each call of a database, as if it were further away.
    class DbLatency < Knob
      # In milliseconds. Zero is allowed too.
      RANGE = (0.1..1000.0) #: Range[Float]
      TOLERANCE = 0.1

      # The mean of fewer pauses than this says little.
      FEWEST_PAUSES = 200

      #: () -> Array[String]
      def self.choices = %w[0 0.5ms 1ms 5ms]

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.probe["db_latency_ms"] = value.to_f
        launch.probe["parts"] = launch.probe["parts"].to_a | ["db_latency"]
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        measured = observed["db_latency_ms"]
        unless measured
          return "it delays the statements of Active Record, and a test statement was not seen. " \
            "Check that the app uses Active Record, and can reach its database."
        end
        return if close?(measured)

        "a call is delayed by #{Figures.number(measured)} ms. " \
          "Ask for a longer latency, or use a quieter machine."
      end

      #: (Hash[String, Integer?]) -> String?
      def drift(counters)
        pauses = counters["db_pauses"].to_i
        return if pauses < FEWEST_PAUSES

        measured = counters["db_paused_us"].to_f / pauses / 1000
        "#{self} was missed by over a tenth, as the machine was busy." unless close?(measured)
      end

      private

      #: (Float) -> bool
      def close?(measured) = (measured - value.to_f).abs <= value.to_f * TOLERANCE

      # A bare number would be seconds elsewhere, and hardly anyone means that here.
      #
      #: (String, String) -> String
      def read(value, base)
        number, unit = value.downcase.match(/\A(#{Quantity::NUMBER}) ?(us|ms|s)?\z/o)&.captures
        return "0" if number&.match?(/\A[0.]+\z/)

        ms = number.to_f * {"us" => 0.001, "ms" => 1.0, "s" => 1000.0}.fetch(unit.to_s, 0.0)
        return format("%gms", ms) if RANGE.cover?(ms.round(6))

        raise InputError.new("`#{value}` is no value for db_latency.", code: :bad_value,
          remedy: "Give 0, or a time from 0.1ms to 1s with its unit, as in db_latency=0,1ms.")
      end
    end
  end
end
