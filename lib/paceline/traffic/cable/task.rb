# frozen_string_literal: true

module Paceline
  module Cable
    # Something that is timed on an audience's WebSockets. It takes the place of a request, so it
    # is driven, stored and compared like one.
    class Task < Wire::Request
      # @rbs @audience: Audience
      # @rbs @exchange: Load::Exchange?
      # @rbs @ended: (^() -> void)?

      #: (String, String, Audience) -> void
      def initialize(verb, name, audience)
        super(verb, name)
        @audience = audience
        audience.report_to(self)
      end

      # Nothing goes over the HTTP connection.
      #
      #: (Wire::Target, String?) -> String
      def wire(_target, _cookie) = ""

      # Calls the block once the exchange has ended.
      #
      #: (Load::Exchange) { () -> void } -> void
      def start(exchange, &ended)
        @exchange = exchange
        @ended = ended
        run
      end

      #: (Subscriber, Float) -> void
      def joined(subscriber, time) = nil

      #: (Subscriber, Message, Float) -> void
      def heard(subscriber, message, time) = nil

      #: (Float) -> void
      def time_out(seconds) = raise(NotImplementedError)

      #: (Wire::Failure) -> void
      def give_up(failure) = conclude { |exchange| exchange.fail(failure) }

      private

      #: () -> void
      def run = raise(NotImplementedError)

      #: (Wire::Response, Float) -> void
      def finish(response, time) = conclude { |exchange| exchange.finish(response, time) }

      #: () { (Load::Exchange) -> void } -> void
      def conclude
        exchange = @exchange
        return unless exchange

        @exchange = nil
        yield exchange
        @ended&.call
      end
    end
  end
end
