# frozen_string_literal: true

module Paceline
  module Profile
    # How a run was profiled: `plan.profile` or `explanation` in run.json.
    class Stored < Run::Record
      #: (Run::Folder) -> Stored
      def self.explanation(run) = new(run.head.raw("explanation"))

      #: () -> Options
      def options = Options.new(to_h.slice("mode", "scope", "profiler", "interval"))

      # The only endpoints to show, if some were asked for.
      def endpoints = raw("endpoints") #: Array[Integer]?

      # The variants that an explanation compares with the baseline.
      def variants = required("variants") #: Array[String]
    end
  end
end
