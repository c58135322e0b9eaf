# frozen_string_literal: true

module Paceline
  module Experiment
    # One variant in one round. It gives the subject its slices, and records what they cost.
    class Lane
      # The share of failed requests is judged as if at least this many had been sent.
      FAIR_SAMPLE = 200

      # What a major GC spends on each live object.
      MARK_SECONDS = 60e-9

      attr_reader :subject #: Subject

      # Sums over the slices since `begin_timing`, or since the start.
      attr_reader :totals #: Totals

      # The endpoint and the seconds of each warm-up request.
      attr_reader :warmup #: Array[[Integer, Float]]

      # The latest result of `observe`.
      attr_reader :observation #: Observation

      # @rbs @log: Load::RequestLog
      # @rbs @allow_errors: Float
      # @rbs @requests: Integer
      # @rbs @failures: Array[Load::Sample]
      # @rbs @facts: Hash[String, untyped]
      # @rbs @amounts: Hash[String, Float]
      # @rbs @timeline: Hash[Integer, Array[Numeric?]]
      # @rbs @kind: Symbol
      # @rbs @cpu_at_rest: Float
      # @rbs @before_timing: Observation
      # @rbs @clock: Sandbox::CoreClock?
      # @rbs @before_slice: [Float, Float, Float]

      #: (Subject, Load::RequestLog, Float) -> void
      def initialize(subject, log, allow_errors)
        @subject = subject
        @log = log
        @allow_errors = allow_errors
        @totals = Totals.new
        @warmup = []
        @requests = 0
        @failures = []
        @facts = {}
        @timeline = {}
        @amounts = Hash.new(0.0)
      end

      #: (Round::Key) -> void
      def start(round)
        @kind = round.kind
        Error.blame(subject.name, "boot") { subject.start(round) { |sample| @log << sample } }
        rest
      end

      # Runs a slice while no other variant works.
      #
      #: (Load::Slice, Float) -> Effort
      def perform(slice, quiet)
        effort = drive(slice)
        settle(effort, quiet)
        record(effort, slice)
        effort
      end

      # Sends the requests of a slice. `settle` and `record` must follow.
      #
      #: (Load::Slice) -> Effort
      def drive(slice)
        @before_slice = cpu_so_far
        @clock&.laps&.clear
        began = Clock.now
        cpu_before = own_cpu_seconds
        work = Error.blame(subject.name, "measure") { subject.perform(slice) { @log } }
        effort = Effort.new(work, @clock&.laps.to_a.dup)
        effort.generator_cpu = own_cpu_seconds - cpu_before
        effort.wall = Clock.now - began
        effort
      end

      # A slice ends when the subject has been idle for `quiet` seconds, not when it has
      # answered. Otherwise its work after the response would slow down the next variant.
      #
      #: (Effort, Float) -> void
      def settle(effort, quiet)
        effort.tail = subject.settle(quiet)
        all_before, database_before, seen_before = @before_slice
        totals.resting_cpu_s += all_before - @cpu_at_rest
        @cpu_at_rest, database, seen = cpu_so_far
        effort.database_cpu = database - database_before
        effort.cpu = @cpu_at_rest - all_before - effort.database_cpu
        effort.unseen_cpu = effort.cpu - (seen - seen_before)
      end

      #: (Effort, Load::Slice) -> void
      def record(effort, slice)
        totals.add(effort)
        log(effort.work, slice)
        observe if timeline_point?(slice)
      end

      # With true, the times from now on leave out the subject's wait for a core.
      #
      #: (bool) -> void
      def use_core_clock(wanted)
        @clock = subject.use_core_clock(wanted)
        @totals = Totals.new
      end

      # Also adds a point to the timeline of memory and GC. The cost of observing is not timed.
      #
      #: () -> Observation
      def observe
        @observation = Error.blame(subject.name, "measure") { subject.observe }
        counts = observation.counters.values_at("minor_gc_count", "major_gc_count", "time")
        @timeline[@requests] = [@requests, observation.memory_mb&.round(2), *counts] if counts.first
        rest
        observation
      end

      #: () -> void
      def begin_timing
        @before_timing = observe
        @totals = Totals.new
        @amounts.clear
      end

      # If the timed slices held minor GCs but no major one, the seconds that one would take.
      #
      #: (?Observation) -> Float
      def missing_gc(now = observe)
        return 0.0 unless gained(now, "minor_gc_count").to_i.positive?
        return 0.0 unless gained(now, "major_gc_count") == 0

        now.counters["heap_live_slots"].to_i * MARK_SECONDS
      end

      # Returns this variant's part of the round's file. Sharing a core made its GC take
      # `inflation` times as long.
      #
      #: (?Float) -> Hash[String, untyped]
      def finish(inflation = 1.0)
        check_failures(@requests)
        totals.resting_cpu_s += subject.cpu_seconds - @cpu_at_rest
        now = observe
        {
          "name" => subject.name, "observed" => now.facts,
          "startup_s" => now.startup, "memory_mb" => now.memory_mb,
          "warmup_requests" => warmup.size, "warmup_s" => warmup.sum(0.0, &:last),
          "restless" => now.restless, "missing_gc_s" => missing_gc(now), "notes" => now.notes,
          "minor_gcs" => gained(now, "minor_gc_count"),
          "major_gcs" => gained(now, "major_gc_count"),
          "gc_ms" => gained(now, "time")&.fdiv(inflation)&.round,
          "allocations" => totals.call_overhead.net_objects(gained(now, "total_allocated_objects")),
          "first_failure" => @failures.first&.complaint,
          "amounts" => @amounts, "timeline" => @timeline.values
        }.merge(totals.to_h, @facts)
      end

      # Slices after this call go to another log.
      #
      #: (Load::RequestLog) -> void
      def switch_log(log)
        @log = log
      end

      # Slices after this call are not stored with the round.
      #
      #: () -> void
      def close_log
        @log = Load::RequestLog.new(File::NULL, 0.0)
      end

      private

      #: () -> void
      def rest
        subject.settle(0.0)
        @cpu_at_rest = subject.cpu_seconds
      end

      # In all, in a database server, and in the threads that the core clock has seen.
      #
      #: () -> [Float, Float, Float]
      def cpu_so_far = [subject.cpu_seconds, subject.database_seconds, @clock&.ran.to_f]

      #: () -> Float
      def own_cpu_seconds = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)

      #: (Load::Work, Load::Slice) -> void
      def log(work, slice)
        @facts.merge!(work.facts)
        work.amounts.each { |name, amount| @amounts[name] += amount }
        work.samples.each do |sample|
          @log << sample
          warmup << [sample.endpoint, sample.seconds] if slice.phase == :warmup
          @failures << sample unless sample.ok?
        end
        @requests += work.samples.size
        check_failures([@requests, FAIR_SAMPLE].max)
      end

      # True for the warm-up slices 4, 8, 16 and so on of a timed round.
      #
      #: (Load::Slice) -> bool
      def timeline_point?(slice)
        return false unless @kind == :timed && slice.phase == :warmup

        slice.index >= 4 && slice.index.nobits?(slice.index - 1)
      end

      #: (Integer) -> void
      def check_failures(requests)
        return unless @failures.size > @allow_errors * requests

        raise FailedRequests.new(subject.name, @failures.size, @failures.fetch(0).complaint.to_s)
      end

      # How much a counter has grown since the timing began.
      #
      #: (Observation, String) -> Integer?
      def gained(now, counter)
        count = now.counters[counter]
        count - @before_timing.counters[counter].to_i if count
      end
    end
  end
end
