# frozen_string_literal: true

module Paceline
  module Fix
    # A patch on its way through the proof, and what is known of it so far.
    class Candidate
      # Its variant's name, such as "patch a".
      attr_reader :name #: String
      attr_reader :proposal #: Proposal
      attr_reader :patch #: Sandbox::Patch

      # The user's own file, if the patch may hold a secret and so stays out of the run folder.
      attr_accessor :outside #: String?

      # The endpoints on which it may gain, and what the screening counted.
      attr_accessor :endpoints #: Array[Integer]
      attr_accessor :counts #: Run::Record::json?

      # What the scenario did not cover, as sentences.
      attr_accessor :gaps #: Array[String]

      # Its latest timing, and why it was dropped.
      attr_accessor :evidence #: Evidence?
      attr_accessor :rejection #: Rejection?

      #: (String, Proposal, Sandbox::Patch) -> void
      def initialize(name, proposal, patch)
        @name = name
        @proposal = proposal
        @patch = patch
        @endpoints = []
        @gaps = []
      end

      #: () -> bool
      def proven? = rejection.nil? && !evidence&.gain.nil?

      # By file: the numbers of the lines that it adds, and of those that follow removed ones.
      #
      #: () -> Hash[String, Array[Integer]]
      def changed_lines
        text = TextFile.peek(patch.path)
        sections = text.split(/^--- .*\n\+\+\+ ([^\t\r\n]*).*\n/).drop(1).each_slice(2)
        found = {} #: Hash[String, Array[Integer]]
        sections.each do |name, hunks|
          file = name.to_s.split("/").drop(patch.strip).join("/")
          found[file] = found[file].to_a | numbers(hunks.to_s) if patch.files.include?(file)
        end
        found
      end

      private

      #: (String) -> Array[Integer]
      def numbers(hunks)
        number = 0
        hunks.lines.take_while { |line| line.match?(/\A[-+ @\\\r\n]/) }.filter_map do |line|
          start = line[/\A@@ \S+ \+(\d+)/, 1]
          own = number if line.start_with?("+", "-")
          number += 1 unless line.start_with?("-", "\\")
          number = start.to_i if start
          own
        end
      end
    end
  end
end
