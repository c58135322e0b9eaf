# frozen_string_literal: true

module Paceline
  module Tune
    # What is worth trying inside one process: its JIT, its allocator and its GC.
    class ProcessChanges
      # @rbs @facts: Hash[String, untyped]
      # @rbs @launch: Sandbox::Launch
      # @rbs @heap: Heap?
      # @rbs @goal: Goal
      # @rbs @app: bool

      #: (Hash[String, untyped], Sandbox::Launch, Heap?, Goal, app: bool) -> void
      def initialize(facts, launch, heap, goal, app:)
        @facts = facts
        @launch = launch
        @heap = heap
        @goal = goal
        @app = app
      end

      #: () -> Array[Change]
      def to_a = jits + allocators + roomy_heaps + savers

      private

      #: () -> Array[Change]
      def jits
        return [] if @goal.memory? || !@heap || jit == "yjit" || !@launch.ruby.jits.include?("yjit")
        return [Change.new("jit=yjit", 1, yjit("--yjit"))] if @launch.ruby.at_least?("3.2")

        # Ruby 3.1 touches all the memory that it may use for code, which is 256 MB unless it is told otherwise.
        {32 => 1, 16 => 6, 96 => 9}.map do |size, rank|
          Change.new("jit=yjit (#{size} MB)", rank, yjit("--yjit --yjit-exec-mem-size=#{size}"))
        end
      end

      # The flag starts YJIT with the process, as the settings that are pasted will.
      #
      #: (String) -> Hash[String, String]
      def yjit(flags) = @app ? {"jit" => "yjit", "rubyopt" => flags} : {"rubyopt" => flags}

      #: () -> String
      def jit = @facts["jit"] || "off"

      #: () -> Array[Change]
      def allocators
        own = @facts["allocator"] || "glibc"
        return [] if own == "unknown"

        others = {"jemalloc" => 3, "tcmalloc" => 5, "mimalloc" => 7}.except(own).map { |name, rank| Change.new("allocator=#{name}", rank) }
        arenas = own == "glibc" && !@launch.env.key?("MALLOC_ARENA_MAX") && @facts["threads"] != 1
        arenas ? [*others, Change.new("allocator=glibc (2 arenas)", 5, {"env.MALLOC_ARENA_MAX" => "2"})] : others
      end

      # A command grows its heap anew in every run, so starting at its final size already helps.
      #
      #: () -> Array[Change]
      def roomy_heaps
        heap = @heap
        return [] if @goal.memory? || !heap&.collected?

        (@app ? {2 => 2, 4 => 4, 8 => 8} : {1 => 4, 2 => 2, 4 => 8}).map { |times, rank| gc("gc=heap x#{times}", rank, heap.roomy(times)) }
      end

      # These cost time, and may be what brings the rest within a limit.
      #
      #: () -> Array[Change]
      def savers
        return [] unless @heap
        return [] unless @goal.memory? || @goal.memory_mb

        [gc("gc=lean", @goal.memory? ? 2 : 6, Heap::LEAN), (Change.new("jit=off", 4) if @app && jit != "off")].compact
      end

      #: (String, Integer, Hash[String, String]) -> Change
      def gc(name, rank, variables) = Change.new(name, rank, variables.transform_keys { |variable| "env.#{variable}" })
    end
  end
end
