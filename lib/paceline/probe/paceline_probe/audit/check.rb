# frozen_string_literal: true

module PacelineProbe
  module Audit
    # One kind of pitfall. To add one, write a subclass in checks/CODE.rb that calls
    # `register "CODE"` and defines `hits`. Every file in that folder is loaded.
    #
    # A check decides by counts and sizes, never by the clock. So a busy machine changes what a
    # finding costs, but not whether it is found.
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
      # The message's first sentence says what was seen, and the rest is the remedy.
      #
      #: (lines, String, String, Float?) -> hit
      def hit(lines, subject, message, ms)
        {
          "code" => code, "lines" => lines, "subject" => subject, "message" => message,
          "ms" => ms && [ms, 0.0].max
        }
      end

      # A hit that may not hold for other users or settings. The report prints `seen`, adds which
      # users it was seen for, and ends with the remedy.
      #
      #: (lines, String, String, String, Float?) -> hit
      def suspicion(lines, subject, seen, remedy, ms)
        hit(lines, subject, seen, ms).merge("remedy" => remedy)
      end

      # Says that this request proves wrong all hits with the same lines and subject.
      #
      #: (lines, String) -> hit
      def cleared(lines, subject)
        {"code" => code, "lines" => lines, "subject" => subject, "clears" => true}
      end
    end
  end
end
