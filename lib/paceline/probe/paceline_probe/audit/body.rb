# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A response's body, which ends the trace once the server has read all of it.
    # Rack::BodyProxy would end it at any `to_ary`, and in Rails 7 a streamed body has that too.
    class Body
      # @rbs @body: untyped
      # @rbs @trace: Trace

      #: (untyped, Trace) -> void
      def initialize(body, trace)
        @body = body
        @trace = trace
      end

      #: () -> void
      def close
        @body.close if @body.respond_to?(:close)
      ensure
        @trace.finish
      end

      #: (Symbol, bool) -> bool
      def respond_to_missing?(name, _private)
        @body.respond_to?(name)
      end

      #: (Symbol, *untyped) ?{ (*untyped) -> untyped } -> untyped
      def method_missing(name, *arguments, &block)
        return super unless @body.respond_to?(name)

        result = @body.__send__(name, *arguments, &block)
        @trace.finish if name == :to_ary && result.is_a?(Array)
        result
      end
    end
  end
end
