# frozen_string_literal: true

%w[query audit/call audit/step audit/loop].each { |name| require_relative "../../probe/paceline_probe/#{name}" }

module Paceline
  module Testing
    # The queries of a block, seen as the audit sees them. Nothing in Rails is
    # patched, so later tests run as they would have.
    class Queries
      # The block's own.
      attr_reader :value #: untyped

      # Each request of the block begins a new list, so that a test's loop over requests is no N+1.
      # @rbs @requests: Array[Array[PacelineProbe::Audit::Step]]

      # By thread: the association that it is loading.
      # @rbs @loading: Hash[Thread, untyped]

      #: () { () -> untyped } -> void
      def initialize
        unless defined?(::ActiveRecord::Base)
          raise InputError, "Active Record is not loaded, so no query can be seen. Load the app before its tests run."
        end

        @requests = [[]]
        @loading = {}
        subscribers = subscribe
        tracer = trace_associations
        @value = yield
      ensure
        tracer&.disable
        subscribers&.each { |subscriber| ::ActiveSupport::Notifications.unsubscribe(subscriber) }
      end

      # Those that reached the database, without BEGIN and COMMIT.
      #
      #: () -> Array[PacelineProbe::Audit::Step]
      def counted = @requests.flatten.select { |step| step.query.counts? }

      #: (Integer) -> Array[PacelineProbe::Audit::Loop]
      def loops(records)
        @requests.flat_map { |steps| PacelineProbe::Audit::Loop.among(steps) }.select { |found| found.records >= records }
      end

      private

      #: () -> Array[untyped]
      def subscribe
        code = PacelineProbe::AppCode.new
        queries = PacelineProbe::Query.watch do |query|
          call = PacelineProbe::Audit::Call.new
          call.association = @loading.delete(Thread.current)
          call.whole = !call.association.nil?
          @requests.fetch(-1) << PacelineProbe::Audit::Step.new(query, call, code)
        end
        [queries, ::ActiveSupport::Notifications.subscribe("start_processing.action_controller") { |_| @requests << [] }]
      end

      #: () -> TracePoint
      def trace_associations
        tracer = TracePoint.new(:call, :return) { |event| @loading[Thread.current] = (event.self if event.event == :call) }
        tracer.enable(target: ::ActiveRecord::Associations::Association.instance_method(:find_target))
        tracer
      end
    end
  end
end
