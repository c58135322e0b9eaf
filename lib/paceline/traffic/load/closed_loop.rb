# frozen_string_literal: true

module Paceline
  module Load
    # Each user waits for a response, thinks, and sends the next request.
    class ClosedLoop < Generator
      # The pause after a request that got no response, so that a dead server is not flooded.
      RETRY_AFTER = 0.01

      # A user who goes on with a visit at a later time.
      Pause = Struct.new(
        :ends_at, #: Float
        :connection, #: Connection
        :visit #: Scenario::Visit
      )

      # @rbs @ends_at: Float
      # @rbs @think: Range[Float]?
      # @rbs @pauses: Array[Pause]

      private

      # Users who think have their starts spread over one pause, or they would move in step.
      #
      #: () -> void
      def prepare
        users = @share.pick(@users)
        connections = open_connections(users.size)
        @think = @settings.think
        @pauses = []
        @started_at = Clock.now
        @ends_at = @started_at + planned_seconds
        users.each_with_index do |user, index|
          delay = @think&.end.to_f * index / users.size
          pause(@started_at + delay, connections.fetch(index), @deck.deal(user))
        end
      end

      # Steering a connection to one worker stops the other workers, which is safe only
      # if there is a single load process.
      #
      #: (Integer) -> Array[Connection]
      def open_connections(count)
        (@share.count == 1) ? @pool.open(count) : Array.new(count) { @pool.add }
      end

      #: () -> Float
      def planned_seconds = @settings.duration || Float::INFINITY

      #: (Float) -> Float
      def start_due(now)
        @pauses.clear if now >= @ends_at || @requests_left.zero?
        while (first = @pauses.first)
          return [first.ends_at, @ends_at].min if first.ends_at > now

          @pauses.shift
          send_next(first.connection, first.visit)
        end
        Float::INFINITY
      end

      # A user who is done hangs up, as a server's thread may wait on an idle connection while
      # other requests queue.
      #
      #: (Connection, Exchange) -> void
      def continue(connection, exchange)
        finished = exchange.finished
        return connection.close if finished >= @ends_at

        visit = exchange.visit
        visit = @deck.deal(visit.user) if visit.done?
        think = @think
        if think && !visit.follow_up?
          pause(finished + @random.rand(think), connection, visit)
        elsif exchange.response || @settings.requests
          send_next(connection, visit)
        else
          pause(finished + RETRY_AFTER, connection, visit)
        end
      end

      #: (Connection, Scenario::Visit) -> void
      def send_next(connection, visit)
        return connection.close if @requests_left == 0

        @requests_left -= 1
        @reactor.start(connection, Exchange.new(visit))
      end

      #: (Float, Connection, Scenario::Visit) -> void
      def pause(ends_at, connection, visit)
        index = @pauses.bsearch_index { |other| other.ends_at > ends_at } || @pauses.size
        @pauses.insert(index, Pause.new(ends_at, connection, visit))
      end
    end
  end
end
