# frozen_string_literal: true

module Paceline
  module Fix
    # A change that may be faster, and the audit's findings that it is for.
    # `caveats` say what no scenario can show about it. A `counted` one must lower a count of
    # queries or allocations, or it is not timed. A `broad` one may act on any endpoint.
    Proposal = Struct.new(
      :title, #: String
      :findings, #: Array[Audit::Finding]
      :edits, #: Array[Edit]
      :caveats, #: Array[String]
      :counted, #: bool?
      :broad, #: bool?
      keyword_init: true
    )

    class Proposal
      # The milliseconds that the audit expects of it.
      #
      #: () -> Float
      def estimate = findings.sum(0.0) { |finding| finding.cost_ms.to_f }

      # A patch is stored in the run folder, with the lines next to its edits.
      # In a schema, "password" is only the name of a column.
      #
      #: () -> bool
      def quotes_secret?
        edits.group_by(&:path).any? do |path, own|
          quoted = UnifiedDiff.of(own).lines.drop(2).grep_v(/\A\+/)
          next quoted.any?(UnifiedDiff::SECRET) if path == Writers::Index::SCHEMA

          quoted.any? { |line| UnifiedDiff.secret?(line) }
        end
      end

      #: () -> Array[String]
      def endpoints = findings.flat_map { |finding| [finding, *finding.others] }.map(&:endpoint)
    end
  end
end
