# frozen_string_literal: true

require "stackprof"
require_relative "quota"

module PacelineProbe
  # StackProf's wall clock follows only the thread that started it. So it is started
  # anew for a request, on one thread at a time, and those requests stand for all.
  class StackProfSampler < Sampler
    KINDS["stackprof"] = self

    MODES = {
      "wall" => :wall, "cpu" => :cpu, "allocations" => :object
    }.freeze #: Hash[String, Symbol]
    GC_FRAME = "(garbage collection)"

    # On these Rubies, StackProf takes a sample when a call into C ends, not as it begins.
    LATE = RUBY_VERSION < "3" ||
      (RUBY_VERSION < "3.3" && RUBY_DESCRIPTION.include?("+YJIT")) #: bool

    # Each has its start, its end and its interval.
    # @rbs @spans: Array[Array[Float]]
    # @rbs @turn: Mutex
    # @rbs @quotas: Hash[Integer, Quota]
    # @rbs @began: Float
    # @rbs @cpu: Float

    #: () -> void
    def start
      @spans = []
      @turn = Mutex.new
      @quotas = {}
      @began = now
      @cpu = cpu_now
      run(@options["interval"]) unless by_request?
    end

    private

    #: (Integer) { () -> untyped } -> untyped
    def watch(endpoint, &call)
      return yield unless by_request?

      quota = @quotas[endpoint] ||= Quota.new(@options["interval"])
      interval = (quota.interval if quota.left? && @turn.try_lock)
      began = now
      interval ? follow(interval, &call) : yield
    ensure
      quota.spend(now - began, interval) if quota && began
    end

    #: (Float) { () -> untyped } -> untyped
    def follow(interval)
      began = now
      run(interval)
      yield
    ensure
      @spans << [began.to_f, now, interval]
      ::StackProf.stop
      @turn.unlock
    end

    #: () -> bool
    def by_request?
      requests? && mode == "wall"
    end

    #: () -> Float
    def cpu_now
      Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) * 1000.0
    end

    #: (untyped) -> void
    def run(interval)
      every = (mode == "allocations") ? interval : (interval * 1000).round
      ::StackProf.start(mode: MODES.fetch(mode), interval: every, raw: true, aggregate: false)
    end

    #: () -> void
    def stop
      ::StackProf.stop
      @spans << [@began, now, @options["interval"]] unless by_request?
      cpu = cpu_now - @cpu
      results = ::StackProf.results
      return unless results && results[:raw]

      times = results.fetch(:raw_sample_timestamps).map { |time| time / 1000.0 }
      read_stacks(results)
      return weigh(times) if mode == "wall"

      weight = (mode == "cpu") ? cpu / @samples.size : @options["interval"].to_f
      @samples.each { |sample| sample[3] = weight }
    end

    # `raw` has, for each stack, its depth, its frames and how often it came in a row.
    # A collection has no stack, and takes that of the sample before it.
    #
    #: (Hash[Symbol, untyped]) -> void
    def read_stacks(results)
      raw, lines = results.values_at(:raw, :raw_lines)
      frames = results[:frames].map do |id, frame|
        @frames << frame.values_at(:name, :file, :line)
        [id, @frames.size - 1]
      end.to_h
      collecting = results[:frames].keys.find { |id| results[:frames][id][:name] == GC_FRAME }
      known = {} #: Hash[Integer, Integer]
      thread = (mode == "wall") ? "main" : "any"
      node = -1
      at = 0
      while (depth = raw[at])
        state = (collecting && raw[at + 1, depth].include?(collecting)) ? "gc" : "running"
        node = read_stack(raw, lines, at, frames, known) unless state == "gc"
        raw[at + depth + 1].times { @samples << [node, thread, state, 0.0, 1] }
        at += depth + 2
      end
    end

    #: (Array[untyped], Array[untyped]?, Integer, Hash[Integer, Integer],
    #    Hash[Integer, Integer]) -> Integer
    def read_stack(raw, lines, at, frames, known)
      (at + 1..at + raw[at]).reduce(-1) do |parent, index|
        frame = frames.fetch(raw[index])
        line = lines ? lines[index] & 0xffff : 0
        known[(parent + 1) << 36 | frame << 16 | line] ||= add_node(parent, frame, line)
      end
    end

    # A thread that waits, or is deep in C, gives one sample however long that takes.
    # So each sample gets the time between its neighbours.
    #
    #: (Array[Float]) -> void
    def weigh(times)
      timed = times.zip(@samples).sort_by.with_index do |(time, _), index|
        [time, index]
      end #: Array[untyped]
      at = 0
      @spans.each do |span|
        at += 1 while timed[at] && timed[at][0] < span[0]
        first = at
        at += 1 while timed[at] && timed[at][0] <= span[1]
        share_out(timed[first...at], span)
      end
    end

    # `own` has the time of each sample in the span, and the sample.
    #
    #: (untyped, untyped) -> void
    def share_out(own, span)
      from, to, interval = span
      edges = own.map(&:first).each_cons(2).map do |one, other|
        LATE ? [one + interval / 2, other].min : [other - interval / 2, one].max
      end
      own.map(&:last).zip([from, *edges], [*edges, to]) do |sample, left, right|
        sample[3] = right - left
      end
    end
  end
end
