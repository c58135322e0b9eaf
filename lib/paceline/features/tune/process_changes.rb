# frozen_string_literal: true

module Paceline
  module Tune
    # What is worth trying inside one process: its JIT, its allocator and its GC.
    class ProcessChanges
      # @rbs @facts: Facts
      # @rbs @launch: Sandbox::Launch
      # @rbs @heap: Heap?
      # @rbs @goal: Goal
      # @rbs @app: bool

      #: (Facts, Sandbox::Launch, Heap?, Goal, app: bool) -> void
      def initialize(facts, launch, heap, goal, app:)
        @facts = facts
        @launch = launch
        @heap = heap
        @goal = goal
        @app = app
      end

      #: () -> Array[Change]
      def to_a = jits + allocators + larger_heaps + memory_savers

      private

      #: () -> Array[Change]
      def jits
        return [] if @goal.memory? || !@heap || jit == "yjit" || !@launch.ruby.jits.include?("yjit")
        return [Change.new("jit=yjit", 1, yjit("--yjit"))] if @launch.ruby.at_least?("3.2")

        # Ruby 3.1 touches all the memory that it may use for code: 256 MB by default.
        {32 => 1, 16 => 6, 96 => 9}.map do |size, rank|
          Change.new("jit=yjit (#{size} MB)", rank, yjit("--yjit --yjit-exec-mem-size=#{size}"))
        end
      end

      # The flag starts YJIT with the process, as the settings that are pasted will.
      #
      #: (String) -> Hash[String, String]
      def yjit(flags) = @app ? {"jit" => "yjit", "rubyopt" => flags} : {"rubyopt" => flags}

      #: () -> String
      def jit = @facts.jit || "off"

      #: () -> Array[Change]
      def allocators
        own = @facts.allocator || "glibc"
        return [] if own == "unknown"

        ranks = {"jemalloc" => 3, "tcmalloc" => 5, "mimalloc" => 7}.except(own)
        others = ranks.map { |name, rank| Change.new("allocator=#{name}", rank) }
        arenas = own == "glibc" && !@launch.env.key?("MALLOC_ARENA_MAX") && @facts.threads != 1
        return others unless arenas

        [*others, Change.new("allocator=glibc (2 arenas)", 5, {"env.MALLOC_ARENA_MAX" => "2"})]
      end

      # A command grows its heap anew in every run, so starting at its final size already helps.
      #
      #: () -> Array[Change]
      def larger_heaps
        heap = @heap
        return [] if @goal.memory? || !heap&.collected?

        ranks = @app ? {2 => 2, 4 => 4, 8 => 8} : {1 => 4, 2 => 2, 4 => 8}
        ranks.map { |times, rank| gc("gc=heap x#{times}", rank, heap.enlarged(times)) }
      end

      # These cost time, and may be what brings the rest within a limit.
      #
      #: () -> Array[Change]
      def memory_savers
        return [] unless @heap
        return [] unless @goal.memory? || @goal.memory_mb

        no_jit = Change.new("jit=off", 4) if @app && jit != "off"
        [gc("gc=lean", @goal.memory? ? 2 : 6, Heap::LEAN), no_jit].compact
      end

      #: (String, Integer, Hash[String, String]) -> Change
      def gc(name, rank, variables)
        Change.new(name, rank, variables.transform_keys { |variable| "env.#{variable}" })
      end
    end
  end
end
