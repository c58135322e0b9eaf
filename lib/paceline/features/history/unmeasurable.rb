# frozen_string_literal: true

module Paceline
  module History
    # One commit does not build, does not boot, or fails the scenario.
    class Unmeasurable < Error
      attr_reader :commit #: Commit
      attr_reader :reason #: String

      # The warning about such commits, each an id and a reason, if there are any.
      #
      #: (Array[[String, String]]) -> Array[[String, String]]
      def self.warnings(skipped)
        each = skipped.map { |id, reason| "#{Commit.short(id)} (#{reason.delete_prefix("#{Commit.short(id)} ").delete_suffix(".")})" }
        each.empty? ? [] : [["commits_skipped", "These could not be measured: #{Figures.list(each)}."]]
      end

      #: (Commit, String) -> void
      def initialize(commit, reason)
        super("#{commit.short} cannot be measured. #{reason}")
        @commit = commit
        @reason = reason
      end
    end
  end
end
