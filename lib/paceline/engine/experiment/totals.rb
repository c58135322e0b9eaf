# frozen_string_literal: true

module Paceline
  module Experiment
    # What one variant's slices add up to. The round's file stores them under these names.
    class Totals
      # The subject's CPU time during its own slices, and between them.
      attr_accessor :working_cpu_s #: Float
      attr_accessor :resting_cpu_s #: Float

      # Paceline's own CPU time, and the time on the clock, while it sent the requests.
      attr_accessor :generator_cpu_s #: Float
      attr_accessor :wall_s #: Float

      # The time that the subject went on working after its responses.
      attr_accessor :tail_s #: Float

      # Throughput is `done` good requests in `busy_s` seconds.
      attr_accessor :done #: Float
      attr_accessor :busy_s #: Float

      attr_reader :call_overhead #: CallOverhead

      #: () -> void
      def initialize
        @call_overhead = CallOverhead.new
        @working_cpu_s = @resting_cpu_s = @generator_cpu_s = 0.0
        @wall_s = @tail_s = @done = @busy_s = 0.0
      end

      # The tail belongs to all requests of the slice. Throughput is charged only the share of
      # the requests that it counts.
      #
      #: (Effort) -> void
      def add(effort)
        work = effort.work
        requests = [work.samples.size.to_f, work.done, 1.0].max.to_f
        @working_cpu_s += effort.cpu + effort.database_cpu
        call_overhead.add(effort)
        @generator_cpu_s += effort.generator_cpu
        @wall_s += effort.wall
        @tail_s += effort.tail
        @done += work.done
        @busy_s += effort.seconds + effort.tail * work.done / requests
      end

      #: () -> Hash[String, Float]
      def to_h
        {
          "generator_cpu_s" => generator_cpu_s, "wall_s" => wall_s,
          "resting_cpu_s" => resting_cpu_s, "working_cpu_s" => working_cpu_s,
          "tail_s" => tail_s, "done" => done, "busy_s" => busy_s,
          "call_overhead_cpu_s" => call_overhead.cpu_seconds
        }
      end
    end
  end
end
