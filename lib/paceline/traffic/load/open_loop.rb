# frozen_string_literal: true

module Paceline
  module Load
    # Actions arrive on a schedule, whether or not earlier ones are done.
    # A request's time counts from its planned start, so a stall shows in full.
    class OpenLoop < Generator
      MAX_CONNECTIONS = 4096

      # The most arrivals to start in one go, so that responses are still read during a backlog.
      MAX_BATCH = 64

      # To find a backlog, the times in this first and last share of the load are compared.
      EDGE = 0.25

      # @rbs @schedule: Schedule
      # @rbs @free: Array[Connection]
      # @rbs @connections_left: Integer
      # @rbs @gives_up_at: Float
      # @rbs @early_times: Distribution
      # @rbs @late_times: Distribution
      # @rbs @early_until: Float
      # @rbs @late_from: Float

      private

      # A backlog gets as much extra time as the load lasted, but no more than the timeout.
      # Arrivals that are left after that are reported as unsent.
      #
      #: () -> void
      def prepare
        seconds = planned_seconds
        @totals.planned = @share.of([(@settings.rate.to_f * seconds).round, 1].max)
        @free = []
        @connections_left = [MAX_CONNECTIONS, OpenFiles.available - @settings.slow_clients].min
        @early_times = Distribution.new
        @late_times = Distribution.new
        @started_at = Clock.now
        @early_until = @started_at + seconds * EDGE
        @late_from = @started_at + seconds * (1 - EDGE)
        @gives_up_at = @started_at + seconds + [seconds, @settings.timeout].min
        @schedule = Schedule.new(@totals.planned, @started_at, @started_at + seconds, @random)
      end

      #: () -> Float
      def planned_seconds
        [@settings.duration, @settings.requests&.fdiv(@settings.rate.to_f)].compact.min.to_f
      end

      #: (Float) -> Float
      def start_due(now)
        MAX_BATCH.times do
          return Float::INFINITY if @requests_left.zero? || now > @gives_up_at
          break if @schedule.due > now

          connection = free_connection
          return Float::INFINITY unless connection

          @requests_left -= 1
          visit = @deck.deal(@users.fetch(@schedule.left % @users.size))
          @reactor.start(connection, Exchange.new(visit, @schedule.take))
        end
        @schedule.due
      end

      # The connection that was used last is the most likely to be still open.
      #
      #: () -> Connection?
      def free_connection
        return @free.pop if @free.any?
        return @pool.add if (@connections_left -= 1) >= 0

        @totals.capped = true
        nil
      end

      #: (Connection, Exchange) -> void
      def continue(connection, exchange)
        note_time(exchange)
        return @free << connection if exchange.visit.done? || @requests_left.zero?

        @requests_left -= 1
        @reactor.start(connection, Exchange.new(exchange.visit))
      end

      #: (Exchange) -> void
      def note_time(exchange)
        planned = exchange.planned
        return unless planned

        @early_times.add(exchange.finished - planned) if planned < @early_until
        @late_times.add(exchange.finished - planned) if planned > @late_from
      end

      # A server that keeps up is no slower at the end than at the start, however slow it is.
      #
      #: () -> void
      def complete_totals
        super
        early = @early_times.percentile(50)
        late = @late_times.percentile(50)
        @totals.backlog_seconds = (early && late) ? late - early : 0.0
        @totals.planned_seconds = planned_seconds
        @totals.unsent = @schedule.left unless @requests_left.zero? || @totals.signal
      end
    end
  end
end
