# frozen_string_literal: true

module Paceline
  module Tune
    # The changes that a search may make, and which of them can go together.
    class Space
      attr_reader :changes #: Array[Change]

      # @rbs @facts: Hash[String, untyped]
      # @rbs @banned: Array[Array[String]]

      # A knob that the user has set stays as it is, and so does one that this Ruby or server cannot take.
      #
      #: (Array[Change], Hash[String, untyped], Plan::Variant, Sandbox::Launch) -> Space
      def self.of(changes, facts, present, launch)
        held = present.knobs.map(&:name) - ["rubyopt"]
        held << "gc" if held.any? { |name| name.start_with?("env.RUBY_GC_") }
        free = changes.reject { |change| held.include?(change.dimension) }.filter_map do |change|
          knobs = change.knobs.except(*held)
          Change.new(change.name, change.rank, knobs) if knobs.any? && possible?(knobs, launch)
        end
        new(free, facts.merge(held.include?("preload") ? {"preload" => launch.preload} : {}))
      end

      #: (Hash[String, String], Sandbox::Launch) -> bool
      def self.possible?(knobs, launch)
        return false if knobs.key?("threads") && Servers::Server.for(launch.dup.tap { |other| other.threads = 2 }).conflicts["threads"]

        knobs.none? { |name, value| Knobs::Knob.build(name, value).objection(launch) }
      end
      private_class_method :possible?

      #: (Array[Change], Hash[String, untyped]) -> void
      def initialize(changes, facts)
        @changes = changes.sort_by.with_index { |change, place| [change.rank, place] }
        @facts = facts
        @banned = []
      end

      # From now on, no candidate has all of these changes.
      #
      #: (Array[String]) -> void
      def ban(parts)
        @banned << parts
      end

      #: (Candidate) -> bool
      def allows?(candidate)
        return false if @banned.any? { |parts| (parts - candidate.parts).empty? }

        knobs = candidate.knobs
        forks = knobs.key?("workers") ? knobs["workers"] != "0" : !!@facts["cluster"]
        return false if knobs.key?("preload") && !forks

        !knobs.key?("warmup") || (forks && (knobs.key?("preload") || !!@facts["preload"]))
      end
    end
  end
end
