# frozen_string_literal: true

module Paceline
  module Experiment
    # The CPU time and the objects that a variant spent around its snippets, jobs and tests.
    #
    # The probe measures a test's set-up, but not what the server spends on the request that
    # carries a call. That cannot be told from work that the call left to another thread or
    # process, which must count. So only as much is left out as such a request can cost.
    class CallOverhead
      REQUEST_SECONDS = 0.001
      REQUEST_OBJECTS = 300

      # @rbs @calls: Integer
      # @rbs @set_up_cpu: Float
      # @rbs @unmeasured_cpu: Float
      # @rbs @objects: Integer
      # @rbs @own_objects: Integer

      #: () -> void
      def initialize
        @calls = @objects = @own_objects = 0
        @set_up_cpu = @unmeasured_cpu = 0.0
      end

      # With one user, a slice holds at most one call.
      #
      #: (Effort) -> void
      def add(effort)
        cost = effort.work.samples.first&.call_cost
        return unless cost

        @calls += 1
        @objects += cost.objects
        @own_objects += cost.own_objects
        @set_up_cpu += (cost.ran - cost.own_time.ran) * effort.cpu_share
        @set_up_cpu += database_set_up(cost, effort.database_cpu)
        @unmeasured_cpu += effort.cpu - cost.ran * effort.cpu_share
      end

      #: () -> Float
      def cpu_seconds = @set_up_cpu + [@unmeasured_cpu, @calls * REQUEST_SECONDS].min

      # Of all the objects that the variant allocated, those that count.
      #
      #: (Integer?) -> Integer?
      def net_objects(all)
        @own_objects + [all - @objects - @calls * REQUEST_OBJECTS, 0].max if all
      end

      private

      # A database server cannot have worked on a test's body for longer than the body waited.
      #
      #: (Load::CallCost, Float) -> Float
      def database_set_up(cost, cpu)
        own = cost.own_time
        body_waited = own.own - own.ran
        set_up_waited = [(cost.wall - own.wall) - (cost.ran - own.ran), 0.0].max
        (cpu - body_waited).clamp(0.0, set_up_waited)
      end
    end
  end
end
