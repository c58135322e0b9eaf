# frozen_string_literal: true

module Paceline
  module Cable
    # Times a message, from the write that causes it until the last subscriber has it.
    # It is made just before that write, as the message may come before the write's response.
    class Wait < Task
      # @rbs @receipt: Receipt
      # @rbs @draws: Scenario::Draws
      # @rbs @data: String?
      # @rbs @count: Integer
      # @rbs @arrivals: Hash[Subscriber, Float]
      # @rbs @since: Float
      # @rbs @checked: Message?
      # @rbs @wanted: Message?
      # @rbs @mismatch: String?

      # With `data`, the write is a `perform` by the newest subscriber.
      #
      #: (Audience, Receipt, Scenario::Draws, ?String?) -> void
      def initialize(audience, receipt, draws, data = nil)
        super(receipt.name, "on #{audience.name}", audience)
        @receipt = receipt
        @draws = draws
        @data = data
        @count = audience.subscribers.size
        @arrivals = {} #: Hash[Subscriber, Float]
        @arrivals.compare_by_identity
        @since = Clock.now
      end

      #: () -> Integer
      def endpoint = @receipt.endpoint

      #: (Subscriber, Message, Float) -> void
      def heard(subscriber, message, time)
        return if @arrivals.key?(subscriber) || !wanted?(message)

        @arrivals[subscriber] = time
        finish_if_complete
      end

      #: (Float) -> void
      def time_out(seconds)
        reason = "#{@arrivals.size} of #{Figures.count(@count, "subscriber")} had the message " \
          "after #{"%g" % seconds} s"
        reason += ", and others came (#{@mismatch})" if @mismatch && @arrivals.empty?
        give_up(Wire::Failure.new(reason, :timeout, advice: advice))
      end

      private

      #: () -> void
      def run
        @exchange&.start_clock(@since)
        failure = @audience.failure
        return give_up(failure) if failure

        data = @data
        @audience.subscribers.fetch(-1).perform(data) if data
        finish_if_complete
      end

      #: () -> void
      def finish_if_complete
        message = @wanted
        finish(message.response, @arrivals.values.max.to_f) if message && @arrivals.size == @count
      end

      #: (Message) -> bool
      def wanted?(message)
        return true if message.equal?(@wanted)
        return false if message.equal?(@checked)

        @checked = message
        @receipt.expectation.verify_content(Scenario::Page.new("", message.response), @draws)
        @wanted = message
        true
      rescue Wire::Failure => failure
        @mismatch = failure.reason.sub("the page", "the message")
        false
      end

      #: () -> String
      def advice
        if @arrivals.any?
          "the async adapter reaches only its own process, so use one worker or another " \
            "adapter, and `transmit` answers only one subscriber"
        elsif @mismatch
          "check what `receive` expects"
        else
          "check that the step broadcasts to the stream that was subscribed to, " \
            "and if a job does that, name its worker under `processes:`"
        end
      end
    end
  end
end
