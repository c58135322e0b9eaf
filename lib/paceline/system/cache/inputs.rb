# frozen_string_literal: true

module Paceline
  module Cache
    # What a step read or looked for, each with its fingerprint from before the step.
    # A file that was missing has none.
    class Inputs
      # By name in the box.
      attr_reader :inside #: Hash[String, String?]

      # By path.
      attr_reader :outside #: Hash[String, String?]

      #: () -> void
      def initialize
        @inside = {}
        @outside = {}
      end

      # True if the step would find the same again, in the box with this folder.
      #
      #: (String, Fingerprints) -> bool
      def unchanged?(dir, fingerprints)
        box = dir.b
        inside.all? { |name, was| same?(box + name, was, fingerprints, copy: true) } &&
          outside.all? { |path, was| same?(path, was, fingerprints, copy: false) }
      end

      private

      #: (String, String?, Fingerprints, copy: bool) -> bool
      def same?(path, was, fingerprints, copy:)
        listed = was != Fingerprints::FOLDER
        fingerprints.of(path, Fingerprints.stat(path), copy: copy, listed: listed) == was
      end
    end
  end
end
