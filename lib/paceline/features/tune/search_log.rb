# frozen_string_literal: true

module Paceline
  module Tune
    # What a search has stored in run.json: the key "tune". SearchStore writes it.
    class SearchLog < Run::Record
      # A candidate that failed.
      class Dropped < Run::Record
        def name = raw("name") #: String
        def reason = raw("message").lines(chomp: true).first #: String?
      end

      #: (Run::Folder) -> SearchLog
      def self.of(run) = new(run.head.raw("tune"))

      # The candidate behind each variant whose name is not the candidate's own.
      #
      #: (Run::Folder) -> Hash[String, String]
      def self.candidates(run) = run.head.raw("candidates").to_h

      #: () -> Goal
      def goal
        slo = Capacity::Slo.new(raw("slo")) if raw("slo")
        Goal.new(required("goal"), memory_mb: raw("memory_mb"), slo: slo)
      end

      def dropped = Dropped.list(raw("dropped")) #: Array[Dropped]

      # The knobs of each change that the search could try.
      def changes = required("changes") #: Hash[String, Hash[String, String]]

      # The changes that the budget left no time for.
      def untried = raw("untried").to_a #: Array[String]

      # The winner's knobs, and the environment variables that they set.
      def knobs = required("knobs") #: Hash[String, String]
      def variables = required("variables") #: Hash[String, String?]
    end
  end
end
