# frozen_string_literal: true

module Paceline
  module Load
    # What happened in a steady load: in one process, or added up over several.
    class Totals
      # The requests that succeeded, and the time that their throughput is computed from.
      attr_accessor :done #: Integer
      attr_accessor :seconds #: Float
      attr_accessor :actions_done #: Integer
      attr_accessor :unfinished #: Integer
      attr_accessor :retries #: Integer
      attr_accessor :slow_requests #: Integer
      attr_accessor :cpu_seconds #: Float

      # The share of one core that the busiest process used.
      attr_accessor :busy #: Float

      # The signal that ended the load.
      attr_accessor :signal #: Integer?

      # For arrivals at a rate: how many were planned, over how long, and how many were not sent.
      attr_accessor :planned #: Integer
      attr_accessor :planned_seconds #: Float?
      attr_accessor :unsent #: Integer

      # For arrivals at a rate: how much the median time grew from the start to the end.
      attr_accessor :backlog_seconds #: Float?

      # True if an arrival had to wait because no more connections could be opened.
      attr_accessor :capped #: bool

      # @rbs @failures: Hash[Symbol | Integer | nil, Sample]

      #: () -> void
      def initialize
        @done = @actions_done = @unfinished = @retries = @slow_requests = @planned = @unsent = 0
        @seconds = @cpu_seconds = @busy = 0.0
        @capped = false
        @failures = {}
      end

      # Keeps only the first failure of each kind, and of each failing status.
      #
      #: (Sample) -> void
      def note_failure(sample)
        @failures[(sample.failure == :status) ? sample.status : sample.failure] ||= sample
      end

      #: () -> Array[Sample]
      def first_failures = @failures.values

      # Adds the totals of a process that ran at the same time.
      #
      #: (Totals) -> self
      def add(other)
        @done += other.done
        @actions_done += other.actions_done
        @unfinished += other.unfinished
        @retries += other.retries
        @slow_requests += other.slow_requests
        @cpu_seconds += other.cpu_seconds
        @planned += other.planned
        @unsent += other.unsent
        @seconds = [seconds, other.seconds].max
        @busy = [busy, other.busy].max
        @backlog_seconds = [backlog_seconds, other.backlog_seconds].compact.max
        @capped ||= other.capped
        @signal ||= other.signal
        other.first_failures.each { |sample| note_failure(sample) }
        self
      end

      # The keys under `load` in round.json.
      #
      #: () -> Hash[String, untyped]
      def to_h
        failures = first_failures.map do |sample|
          {"kind" => sample.failure.to_s, "status" => sample.status,
           "message" => sample.complaint, "reason" => sample.reason}
        end
        {
          "actions_done" => actions_done, "planned" => planned, "unsent" => unsent,
          "unfinished" => unfinished, "retries" => retries, "slow_requests" => slow_requests,
          "seconds" => seconds, "busy" => busy, "span_s" => planned_seconds,
          "backlog_s" => backlog_seconds, "capped" => capped, "signal" => signal,
          "failures" => failures
        }
      end
    end
  end
end
