# frozen_string_literal: true

module Paceline
  module Run
    # What `load` or `capacity` recorded about the load of one round. Empty in other runs.
    class SteadyLoad < Record
      # The first failure of one kind.
      class Failure < Record
        def kind = raw("kind") #: String
        def status = raw("status") #: Integer?

        # Runs of release 0.1 have only the whole message.
        def reason = (raw("reason") || raw("message")).to_s #: String
      end

      # A rate about 5% above what a server can do makes its queue grow by this share of the time.
      QUEUE_GROWTH = 0.04

      def users = raw("users") #: Integer?
      def rate = raw("rate") #: Float?
      def planned = raw("planned").to_i #: Integer
      def unsent = raw("unsent").to_i #: Integer
      def unfinished = raw("unfinished").to_i #: Integer
      def actions_done = raw("actions_done") #: Integer?
      def failures = Failure.list(raw("failures")) #: Array[Failure]

      # The signal that ended the load early.
      def signal = raw("signal") #: Integer?

      # How much the median time grew while the load went on.
      def backlog_s = raw("backlog_s").to_f #: Float

      # The share of the time in which the generator was busy.
      def busy = raw("busy").to_f #: Float

      # True if the generator ran out of connections.
      def capped? = !!raw("capped") #: bool

      #: () -> String
      def to_s = rate ? "#{"%.10g" % rate} arrivals a second" : Figures.count(users.to_i, "user")

      # True if every arrival was sent, and no queue grew.
      #
      #: () -> bool
      def sustained? = unsent.zero? && backlog_s <= [raw("span_s").to_f * QUEUE_GROWTH, 0.02].max
    end
  end
end
