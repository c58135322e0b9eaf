# frozen_string_literal: true

module PacelineProbe
  # The `gc` knob. Either mode turns the collector off in each worker, under a guard
  # that keeps the cap. Out of band, it collects when a request has been answered.
  module GcMode
    CAP = SETTINGS.fetch("gc_cap") #: Integer
    GLANCE = 0.05

    # The threads that are in a request. Unlike a count, this stays right if a request raises.
    BUSY = {} #: Hash[Thread, bool]

    # Ruby itself aims for two free slots to three live ones.
    ROOM = 2.0 / 3
    FEWEST_OBJECTS = 10_000

    # @rbs self.@collected_at: Integer
    # @rbs self.@mode: String?

    @collected_at = 0

    # Tells Paceline whether the mode is in force.
    module Facts
      #: () -> Hash[String, untyped]
      def facts
        super.merge("gc" => GcMode.mode) # steep:ignore
      end
    end

    class << self
      #: () -> String
      def mode
        off = GC.disable
        GC.enable unless off
        (@mode if off) || "default"
      end

      #: () -> void
      def start
        @mode = SETTINGS["gc"]
        @collected_at = GC.stat(:total_allocated_objects)
        GC.disable
        Thread.new { guard }.thread_variable_set(:fork_safe, true)
      end

      #: () -> void
      def enter
        BUSY[Thread.current] = true
      end

      # A worker that is never idle still collects, once it is twice overdue.
      #
      #: () -> void
      def leave
        BUSY.delete(Thread.current)
        collect(false) if @mode && fullness >= (BUSY.empty? ? 1 : 2)
      end

      private

      # At 1.0, Ruby would have collected by itself.
      #
      #: () -> Float
      def fullness
        room = [GC.stat(:heap_marked_slots) * ROOM, FEWEST_OBJECTS.to_f].max
        by_malloc = GC.stat(:malloc_increase_bytes).fdiv(GC.stat(:malloc_increase_bytes_limit))
        [(GC.stat(:total_allocated_objects) - @collected_at) / room, by_malloc].max
      end

      # Ruby makes a minor collection a major one when that is due.
      #
      #: (bool) -> void
      def collect(full)
        @collected_at = GC.stat(:total_allocated_objects)
        GC.start(full_mark: full)
      end

      # Freed memory may stay resident, so the next collection waits until it is used
      # up. Where not even a collection keeps the cap, Ruby gets its collector back.
      #
      #: () -> void
      def guard
        floor = 0
        while floor < CAP
          sleep GLANCE
          next if resident < [CAP * 9 / 10, floor + CAP / 200].max

          PacelineProbe.report("gc_capped", "#{@mode} #{CAP >> 20}")
          collect(true)
          floor = resident
        end
        PacelineProbe.report("gc_resumed", "#{@mode} #{CAP >> 20}")
        @mode = nil
        GC.enable
      end

      # Without /proc, the heap's own figures stand in.
      #
      #: () -> Integer
      def resident
        File.read("/proc/self/status")[/^VmRSS:\s+(\d+)/, 1].to_i * 1024
      rescue SystemCallError
        page = GC::INTERNAL_CONSTANTS[:HEAP_PAGE_SIZE].to_i #: Integer
        GC.stat(:heap_allocated_pages) * page + GC.stat(:malloc_increase_bytes)
      end
    end

    # Each of these methods returns when the response has been written.
    requests = {
      "Puma::Server" => :handle_request, "Unicorn::HttpServer" => :process_client,
      "Pitchfork::HttpServer" => :process_client
    }
    requests.each do |server, name|
      next unless SETTINGS["gc"] == "out_of_band"

      Hooks.on(server) do |owner|
        Hooks.before(owner, name) { GcMode.enter }
        Hooks.after(owner, name) { GcMode.leave }
      end
    end

    Observation.singleton_class.prepend(Facts)
    Worker::AT_START << -> { start }
  end
end
