# frozen_string_literal: true

module PacelineProbe
  module Audit
    # One kind of pitfall. Each is a subclass, in a file in checks/ that is named
    # after its code. Checks go by counts and sizes, never by the clock, so that a
    # busy machine changes what a finding costs and not whether it is one.
    class Check
      # @rbs!
      #   type hit = Hash[String, untyped]
      #   type lines = Array[[String, Integer]]

      attr_reader :code #: String

      #: (String) -> void
      def self.register(code)
        CHECKS << new(code)
      end

      #: (String) -> void
      def initialize(code)
        @code = code
      end

      # What it finds in one request.
      #
      #: (Trace) -> Array[hit]
      def hits(trace)
        raise NotImplementedError
      end

      private

      # `subject` tells apart the findings of one line, and `ms` is what the remedy would gain.
      #
      #: (lines, String, String, Float?) -> hit
      def hit(lines, subject, message, ms)
        {"code" => code, "lines" => lines, "subject" => subject, "message" => message, "ms" => ms && [ms, 0.0].max}
      end

      # What another user or setting may disprove. Paceline adds whose requests it saw, and then the remedy.
      #
      #: (lines, String, String, String, Float?) -> hit
      def suspicion(lines, subject, seen, remedy, ms)
        hit(lines, subject, seen, ms).merge("remedy" => remedy)
      end

      # Says that this request shows a hit of any other, with the same lines and subject, to be wrong.
      #
      #: (lines, String) -> hit
      def acquittal(lines, subject)
        {"code" => code, "lines" => lines, "subject" => subject, "acquits" => true}
      end
    end
  end
end
