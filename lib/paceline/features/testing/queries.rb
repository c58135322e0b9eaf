# frozen_string_literal: true

require_relative "../../probe/paceline_probe/query"
require_relative "../../probe/paceline_probe/audit/call"
require_relative "../../probe/paceline_probe/audit/step"
require_relative "../../probe/paceline_probe/audit/loop"

module Paceline
  module Testing
    # The queries of a block, seen as the audit sees them. Nothing in Rails is
    # patched, so later tests run as they would have.
    class Queries
      NEW_REQUEST = "start_processing.action_controller"

      # One list for each request, so that a test's own loop over requests is not an N+1.
      # @rbs @requests: Array[Array[PacelineProbe::Audit::Step]]

      # By thread: the association that it is loading.
      # @rbs @loading: Hash[Thread, Object?]

      #: () -> void
      def initialize
        unless defined?(::ActiveRecord::Base)
          raise InputError.new("Active Record is not loaded, so no query can be seen.",
            code: :unsupported, remedy: "Load the app before its tests run.")
        end

        @requests = [[]]
        @loading = {}
      end

      #: [T] () { () -> T } -> T
      def watch
        subscribers = subscribe
        tracer = trace_associations
        yield
      ensure
        tracer&.disable
        subscribers&.each { |subscriber| ::ActiveSupport::Notifications.unsubscribe(subscriber) }
      end

      # The queries that reached the database, without BEGIN and COMMIT.
      #
      #: () -> Array[PacelineProbe::Audit::Step]
      def counted = @requests.flatten.select { |step| step.query.counts? }

      #: (Integer) -> Array[PacelineProbe::Audit::Loop]
      def loops(records)
        all = @requests.flat_map { |steps| PacelineProbe::Audit::Loop.among(steps) }
        all.select { |found| found.records >= records }
      end

      private

      #: () -> Array[Object]
      def subscribe
        code = PacelineProbe::AppCode.new
        queries = PacelineProbe::Query.watch do |query|
          call = PacelineProbe::Audit::Call.new
          call.association = @loading.delete(Thread.current)
          call.whole = !call.association.nil?
          @requests.fetch(-1) << PacelineProbe::Audit::Step.new(query, call, code)
        end
        requests = ::ActiveSupport::Notifications.subscribe(NEW_REQUEST) { |_| @requests << [] }
        [queries, requests]
      end

      #: () -> TracePoint
      def trace_associations
        tracer = TracePoint.new(:call, :return) do |event|
          @loading[Thread.current] = (event.self if event.event == :call)
        end
        finder = ::ActiveRecord::Associations::Association.instance_method(:find_target)
        tracer.enable(target: finder)
        tracer
      end
    end
  end
end
