# frozen_string_literal: true

module Paceline
  module Cable
    # The subscribers of one user's `subscribe` step. Like open tabs, they outlast the action.
    class Audience
      # The channel, as the scenario names it.
      attr_reader :name #: String
      attr_reader :subscribers #: Array[Subscriber]

      # Why the subscribers are gone, if they are.
      attr_reader :failure #: Wire::Failure?

      # @rbs @subscription: Subscription?
      # @rbs @task: Task?
      # @rbs @message: Message?

      #: (String) -> void
      def initialize(name)
        @name = name
        @subscribers = []
      end

      # From now on, the task is told what happens, on the calling thread. What has come so far
      # has another cause, and is read first.
      #
      #: (Task) -> void
      def report_to(task)
        @task = nil
        subscribers.each(&:listen_here)
        buffer = "".b
        subscribers.each { |subscriber| subscriber.pump(buffer, true) }
        @task = task
      end

      # Those who subscribed to something else leave.
      #
      #: (Subscription) -> void
      def turn_to(subscription)
        close unless subscription.same?(@subscription)
        @subscription = subscription
        @failure = nil
      end

      # Nil if it could not connect.
      #
      #: (Subscription) -> Subscriber?
      def add(subscription)
        subscriber = Subscriber.new(subscription, self)
        subscribers << subscriber
        subscriber.start
        subscriber
      rescue SystemCallError => error
        advice = "raise `ulimit -n`, or use fewer `subscribers`" if error.is_a?(Errno::EMFILE)
        reason = "subscriber #{subscribers.size + 1} could not connect: #{error.message[/[^-]*\w/]}"
        lose(Wire::Failure.new(reason, :connection, advice: advice))
        nil
      end

      # The oldest leave until that many are left.
      #
      #: (Integer) -> void
      def trim(count) = subscribers.shift(subscribers.size - count).each(&:close)

      #: () -> void
      def close = trim(0)

      # A broadcast is the same for all, so it is parsed once.
      #
      #: (String) -> Message
      def decode(raw)
        last = @message
        (last && last.raw == raw) ? last : (@message = Message.new(raw))
      end

      #: (Subscriber, Float) -> void
      def joined(subscriber, time) = @task&.joined(subscriber, time)

      #: (Subscriber, Message, Float) -> void
      def heard(subscriber, message, time) = @task&.heard(subscriber, message, time)

      # With one subscriber fewer, a broadcast would be less work. So all of them leave.
      #
      #: (Wire::Failure) -> void
      def lose(failure)
        close
        @failure = failure
        @task&.give_up(failure)
      end
    end
  end
end
