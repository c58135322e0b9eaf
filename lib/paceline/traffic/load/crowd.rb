# frozen_string_literal: true

module Paceline
  module Load
    # A closed loop: each user waits for an answer, thinks, and goes on.
    class Crowd < Stretch
      # A server that is down is not hammered for the whole duration.
      RETRY_AFTER = 0.01

      # @rbs @ends_at: Float
      # @rbs @think: Range[Float]?
      # @rbs @pauses: Array[[Float, Connection, Scenario::Visit]]

      private

      # Steering connections to workers stops the others, which only one process may do.
      # Users who think start spread over one pause, or they would move in step.
      #
      #: () -> void
      def launch
        users = @share.pick(@users)
        lines = (@share.count == 1) ? @lines.open(users.size) : users.map { @lines.spare }
        @think = @settings.think
        @pauses = []
        @began = Clock.now
        @ends_at = @began + span
        users.each_with_index do |user, index|
          pause(@began + @think&.end.to_f * index / users.size, lines.fetch(index), @deck.deal(user))
        end
      end

      #: () -> Float
      def span = @settings.duration || Float::INFINITY

      #: (Float) -> Float
      def admit(now)
        @pauses.clear if now >= @ends_at || @left.zero?
        while (first = @pauses.first)
          return [first[0], @ends_at].min if first[0] > now

          @pauses.shift
          send_next(first[1], first[2])
        end
        Float::INFINITY
      end

      # A server's thread may wait on an idle connection while others queue, so a user who is done hangs up.
      #
      #: (Connection, Exchange) -> void
      def go_on(line, exchange)
        return line.close if exchange.finished >= @ends_at

        visit = exchange.visit
        visit = @deck.deal(visit.user) if visit.done?
        think = @think
        return pause(exchange.finished + @random.rand(think), line, visit) if think && !visit.redirected?
        return pause(exchange.finished + RETRY_AFTER, line, visit) unless exchange.response || @settings.requests

        send_next(line, visit)
      end

      #: (Connection, Scenario::Visit) -> void
      def send_next(line, visit)
        return line.close if @left == 0

        @left -= 1
        @reactor.start(line, Exchange.new(visit))
      end

      #: (Float, Connection, Scenario::Visit) -> void
      def pause(time, line, visit)
        @pauses.insert(@pauses.bsearch_index { |other| other[0] > time } || @pauses.size, [time, line, visit])
      end
    end
  end
end
