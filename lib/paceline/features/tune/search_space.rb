# frozen_string_literal: true

module Paceline
  module Tune
    # The changes that a search may make, and which of them can go together.
    class SearchSpace
      attr_reader :changes #: Array[Change]

      # @rbs @forks: bool
      # @rbs @preloads: bool
      # @rbs @banned: Array[Array[String]]

      # Leaves out the knobs that the user has set, and those that this Ruby or server lacks.
      #
      #: (Array[Change], Facts, Plan::Variant, Sandbox::Launch) -> SearchSpace
      def self.of(changes, facts, present, launch)
        held = present.knobs.map(&:name) - ["rubyopt"]
        held << "gc" if held.any? { |name| name.start_with?("env.RUBY_GC_") }
        free = changes.reject { |change| held.include?(change.dimension) }.filter_map do |change|
          knobs = change.knobs.except(*held)
          Change.new(change.name, change.rank, knobs) if knobs.any? && possible?(knobs, launch)
        end
        preloads = held.include?("preload") ? launch.preload : facts.preload
        new(free, forks: !!facts.cluster, preloads: !!preloads)
      end

      #: (Hash[String, String], Sandbox::Launch) -> bool
      def self.possible?(knobs, launch)
        threaded = launch.dup
        threaded.threads = 2
        return false if knobs.key?("threads") && Servers::Server.for(threaded).conflicts["threads"]

        knobs.none? { |name, value| Knobs::Knob.build(name, value).objection(launch) }
      end
      private_class_method :possible?

      # `forks` and `preloads` say what the present settings do.
      #
      #: (Array[Change], forks: bool, preloads: bool) -> void
      def initialize(changes, forks:, preloads:)
        @changes = changes.sort_by.with_index { |change, place| [change.rank, place] }
        @forks = forks
        @preloads = preloads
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
        forks = knobs.key?("workers") ? knobs["workers"] != "0" : @forks
        return false if knobs.key?("preload") && !forks

        !knobs.key?("warmup") || (forks && (knobs.key?("preload") || @preloads))
      end
    end
  end
end
