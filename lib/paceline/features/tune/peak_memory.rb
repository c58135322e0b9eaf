# frozen_string_literal: true

module Paceline
  module Tune
    # The most memory that one boot of a variant will need. A large heap takes long to fill,
    # so the room that a short round left empty is counted too.
    class PeakMemory
      # Collections in each worker, after which its heap counts as filled.
      CYCLES = 3
      SLOT_BYTES = 40

      # @rbs @launch: Sandbox::Launch
      # @rbs @at_boot: Integer?

      #: (Sandbox::Launch, Experiment::Observation) -> void
      def initialize(launch, booted)
        @launch = launch
        @at_boot = collections(booted)
      end

      #: (Experiment::Observation, Array[Integer]) -> Float
      def megabytes(seen, pids) = seen.memory_mb.to_f + released_mb(pids) + unfilled_mb(seen)

      private

      # How far below their highest the processes are now.
      #
      #: (Array[Integer]) -> Float
      def released_mb(pids)
        [Host::ProcFs.peak_rss_mb(pids) - Host::ProcFs.rss_mb(pids), 0.0].max.to_f
      end

      #: (Experiment::Observation) -> Integer?
      def collections(seen)
        minor = seen.counters["minor_gc_count"]
        minor + seen.counters["major_gc_count"].to_i if minor
      end

      #: (Experiment::Observation) -> Float
      def unfilled_mb(seen)
        at_boot = @at_boot or return 0.0
        workers = Facts.new(seen.facts).workers || 1
        empty_heaps = workers.to_f - (collections(seen).to_i - at_boot).fdiv(CYCLES)
        empty_heaps.positive? ? empty_heaps * room_bytes.fdiv(Heap::MB) : 0.0
      end

      # Each pool's slots are twice as large as the last one's. Ruby 3.2 has one count for all.
      #
      #: () -> Integer
      def room_bytes
        @launch.env.sum do |name, value|
          case name
          when "RUBY_GC_MALLOC_LIMIT" then value.to_i
          when /\ARUBY_GC_HEAP_(\d)_INIT_SLOTS\z/ then value.to_i * (SLOT_BYTES << $1.to_i)
          when "RUBY_GC_HEAP_INIT_SLOTS" then value.to_i * shared_slot_bytes
          else 0
          end
        end
      end

      #: () -> Integer
      def shared_slot_bytes
        return 0 if @launch.ruby.at_least?("3.3")

        @launch.ruby.at_least?("3.2") ? Memory::Variables::ROW_BYTES : SLOT_BYTES
      end
    end
  end
end
