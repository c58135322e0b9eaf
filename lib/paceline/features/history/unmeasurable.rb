# frozen_string_literal: true

module Paceline
  module History
    # One commit does not build, does not boot, or fails the scenario.
    class Unmeasurable < Error
      attr_reader :commit #: Commit

      # The first line of the reason, which is what gets stored.
      attr_reader :summary #: String

      # The warning about such commits, each an id and a reason, if there are any.
      #
      #: (Array[[String, String]]) -> Array[[String, String]]
      def self.warnings(skipped)
        return [] if skipped.empty?

        commits = skipped.map { |id, reason| "#{Commit.short(id)} (#{reason.delete_suffix(".")})" }
        [["commits_skipped", "These could not be measured: #{Figures.list(commits)}."]]
      end

      #: (Commit, String) -> void
      def initialize(commit, reason)
        super("#{commit.short} cannot be measured. #{reason}")
        @commit = commit
        @summary = reason.lines.first.to_s.chomp
      end

      private

      #: () -> Symbol
      def default_code = :unmeasurable
    end
  end
end
