# frozen_string_literal: true

module PacelineProbe
  class Calls
    # Times the work of one call. The request that carries it, a test's set-up and the describing
    # of a result are in neither its time, nor its counts, nor its profile, nor its audit.
    class Stopwatch
      SCHEDSTAT = "/proc/thread-self/schedstat"
      SCHEDSTAT_EXISTS = File.readable?(SCHEDSTAT) #: bool

      # @rbs @env: untyped
      # @rbs @wall: Integer
      # @rbs @ran: Integer
      # @rbs @queued: Integer
      # @rbs @allocations: Integer
      # @rbs @timed_allocations: Integer
      # @rbs @at_start: Array[Integer]

      #: (untyped) -> void
      def initialize(env)
        @env = env
        @wall = @ran = @queued = @allocations = @timed_allocations = 0
        @at_start = readings
      end

      # Wraps all of the call.
      #
      #: () { () -> untyped } -> untyped
      def aside
        before = allocated
        PacelineProbe.aside = true
        yield
      ensure
        PacelineProbe.aside = false
        unwatched = allocated - before.to_i - @allocations
        Counts.discount(unwatched) if defined?(PacelineProbe::Counts)
      end

      # Wraps the work. A test that calls the one it overrides is measured once.
      #
      #: () { () -> untyped } -> untyped
      def measure(&work)
        PacelineProbe.aside? ? watch { time(&work) } : yield
      end

      # For work in several pieces: the instruments see the block, and `time` wraps each piece.
      #
      #: () { () -> untyped } -> untyped
      def watch(&work)
        before = allocated
        PacelineProbe.aside = false
        audited { profiled(&work) }
      ensure
        PacelineProbe.aside = true
        @allocations += allocated - before.to_i
      end

      # The slower clocks are read outside the quickest, so that their cost is not in its time.
      #
      #: () { () -> untyped } -> untyped
      def time
        queued = queued_so_far
        before = allocated
        ran = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :nanosecond)
        began = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
        value = yield
        @wall += Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond) - began
        @ran += Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :nanosecond) - ran
        @timed_allocations += allocated - before
        @queued += queued_so_far - queued
        value
      end

      # For the work: its nanoseconds on the clock and on a core, and its objects. Then the same
      # for the whole call so far, and the nanoseconds in which the work waited for a core.
      #
      #: () -> String
      def to_s
        whole = readings.zip(@at_start).map { |now, first| now - first.to_i }
        [@wall, [@ran, @wall].min, @timed_allocations, *whole, @queued].join(" ")
      end

      private

      #: () -> Array[Integer]
      def readings
        wall = Process.clock_gettime(Process::CLOCK_MONOTONIC, :nanosecond)
        [wall, Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID, :nanosecond), allocated]
      end

      #: () -> Integer
      def queued_so_far
        SCHEDSTAT_EXISTS ? File.read(SCHEDSTAT).split[1].to_i : 0
      end

      #: () -> Integer
      def allocated
        GC.stat(:total_allocated_objects)
      end

      #: () { () -> untyped } -> untyped
      def audited
        return yield unless defined?(PacelineProbe::Audit::Application)

        value = nil #: untyped
        _, _, body = Audit.trace { [200, nil, [value = yield]] }
        body.close
        value
      end

      #: () { () -> untyped } -> untyped
      def profiled(&work)
        return yield unless defined?(PacelineProbe::Requests)

        Requests.new(->(_env) { work.call }).call(@env.dup)
      end
    end
  end
end
