# frozen_string_literal: true

module Paceline
  module Cable
    # Brings an audience to its size, and times one more subscriber who connects and subscribes.
    # Timing them all in each action would drown the broadcast that they are there for.
    class Join < Task
      # More could overflow the server's queue of new connections.
      AT_ONCE = 32

      # @rbs @subscription: Subscription
      # @rbs @count: Integer
      # @rbs @joining: Integer
      # @rbs @newcomer: Subscriber?

      #: (Audience, Subscription, Integer) -> void
      def initialize(audience, subscription, count)
        super("subscribe", audience.name, audience)
        @subscription = subscription
        @count = count
        @joining = 0
      end

      #: (Subscriber, Float) -> void
      def joined(subscriber, time)
        @joining -= 1
        return admit unless subscriber.equal?(@newcomer)

        @audience.trim(@count)
        finish(Message.response("", "text/plain"), time)
      end

      #: (Float) -> void
      def time_out(seconds)
        reason = "the app did not confirm the subscription within #{"%g" % seconds} s"
        advice = "check the channel's name, and that its `subscribed` raises nothing"
        @audience.lose(Wire::Failure.new(reason, :timeout, advice: advice))
      end

      private

      #: () -> void
      def run
        @audience.turn_to(@subscription)
        admit
      end

      # The newcomer goes last and alone, so the clock's last start is theirs.
      #
      #: () -> void
      def admit
        @exchange&.start_clock
        missing = @count - 1 - @audience.subscribers.size
        [missing, AT_ONCE - @joining].min.times { add }
        @newcomer = add if @joining.zero?
      end

      #: () -> Subscriber?
      def add
        @joining += 1
        @audience.add(@subscription) unless @audience.failure
      end
    end
  end
end
