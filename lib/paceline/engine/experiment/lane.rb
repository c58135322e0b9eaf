# frozen_string_literal: true

module Paceline
  module Experiment
    # One variant in one round: it gives the subject its slices and keeps the books.
    class Lane
      # A share of failures means little before this many requests.
      FAIR_SAMPLE = 200

      attr_reader :subject #: Subject

      # Sums over the slices since `begin_timing`, or since the start.
      attr_reader :totals #: Hash[String, Float]

      # The endpoint and the time of each request of the warm-up.
      attr_reader :warmup #: Array[[Integer, Float]]

      # @rbs @log: Load::RequestLog
      # @rbs @allow_errors: Float
      # @rbs @requests: Integer
      # @rbs @failures: Array[Load::Sample]
      # @rbs @facts: Hash[String, untyped]
      # @rbs @amounts: Hash[String, Float]
      # @rbs @timeline: Hash[Integer, Array[Numeric?]]
      # @rbs @kind: Symbol
      # @rbs @rested_at: Float
      # @rbs @before: Observation

      #: (Subject, Load::RequestLog, Float) -> void
      def initialize(subject, log, allow_errors)
        @subject = subject
        @log = log
        @allow_errors = allow_errors
        @totals = Hash.new(0.0)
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
        Error.blame(subject.name) { subject.start(round) { |sample| @log << sample } }
        subject.settle(0.0)
        @rested_at = subject.cpu_seconds
      end

      # The slice ends when the subject is idle, not when it has answered: work
      # after the response would otherwise slow down the next variant.
      #
      #: (Load::Slice, Float) -> Load::Work
      def perform(slice, quiet)
        woke_at = subject.cpu_seconds
        work = Error.blame(subject.name) { drive(slice) }
        tail = subject.settle(quiet)
        totals["resting_cpu_s"] += woke_at - @rested_at
        totals["working_cpu_s"] += (@rested_at = subject.cpu_seconds) - woke_at
        record(work, tail, slice)
        observe if @kind == :timed && slice.phase == :warmup && slice.index >= 4 && slice.index.nobits?(slice.index - 1)
        work
      end

      # Each look adds a point to the timeline of memory and GC. None is timed.
      #
      #: () -> Observation
      def observe
        Error.blame(subject.name) { subject.observe }.tap do |now|
          counts = now.counters.values_at("minor_gc_count", "major_gc_count", "time")
          @timeline[@requests] = [@requests, now.memory_mb&.round(2), *counts] if counts.first
          subject.settle(0.0)
          @rested_at = subject.cpu_seconds
        end
      end

      #: () -> void
      def begin_timing
        @before = observe
        [totals, @amounts].each(&:clear)
      end

      # The seconds of major collections that the timed slices may be missing: one,
      # at the cost of marking the live heap, if they have held none.
      #
      #: (?Observation) -> Float
      def missing_gc(now = observe)
        collected = gained(now, "minor_gc_count").to_i.positive?
        (collected && gained(now, "major_gc_count") == 0) ? now.counters["heap_live_slots"].to_i * 60e-9 : 0.0
      end

      # What the round's file keeps of this variant.
      #
      #: () -> Hash[String, untyped]
      def finish
        check_failures(@requests)
        totals["resting_cpu_s"] += subject.cpu_seconds - @rested_at
        now = observe
        {
          "name" => subject.name, "observed" => now.facts, "startup_s" => now.startup, "memory_mb" => now.memory_mb,
          "warmup_requests" => warmup.size, "warmup_s" => warmup.sum(0.0, &:last),
          "restless" => now.restless, "missing_gc_s" => missing_gc(now), "notes" => now.notes,
          "minor_gcs" => gained(now, "minor_gc_count"), "major_gcs" => gained(now, "major_gc_count"),
          "gc_ms" => gained(now, "time"), "allocations" => gained(now, "total_allocated_objects"),
          "first_failure" => @failures.first&.complaint, "amounts" => @amounts, "timeline" => @timeline.values
        }.merge(totals, @facts)
      end

      # Later slices are no part of the round.
      #
      #: () -> void
      def close_log
        @log = Load::RequestLog.new(File::NULL, 0.0)
      end

      private

      #: (Load::Slice) -> Load::Work
      def drive(slice)
        wall = Clock.now
        cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
        subject.perform(slice) { @log }.tap do
          totals["generator_cpu_s"] += Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) - cpu
          totals["wall_s"] += Clock.now - wall
        end
      end

      # The tail belongs to all of the slice's requests, so throughput bears the
      # share of those that it counts.
      #
      #: (Load::Work, Float, Load::Slice) -> void
      def record(work, tail, slice)
        totals["tail_s"] += tail
        totals["done"] += work.done
        totals["busy_s"] += work.seconds + tail * work.done / [work.samples.size.to_f, work.done, 1.0].max
        @facts.merge!(work.facts)
        work.amounts.each { |name, amount| @amounts[name] += amount }
        work.samples.each do |sample|
          @log << sample
          warmup << [sample.endpoint, sample.seconds] if slice.phase == :warmup
          @failures << sample unless sample.ok?
        end
        check_failures([@requests += work.samples.size, FAIR_SAMPLE].max)
      end

      #: (Integer) -> void
      def check_failures(requests)
        if @failures.size > @allow_errors * requests
          raise FailedRequests.new(subject.name, @failures.size, @failures.fetch(0).complaint.to_s)
        end
      end

      #: (Observation, String) -> Integer?
      def gained(now, counter) = now.counters[counter]&.then { |count| count - @before.counters[counter].to_i }
    end
  end
end
