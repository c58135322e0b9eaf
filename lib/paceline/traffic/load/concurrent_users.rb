# frozen_string_literal: true

module Paceline
  module Load
    # Several users at once. A slice is a fixed list of actions, each taken by the next free
    # user. Only the time when all users are active counts: from when each could have had a
    # response, until the first one finds no action left.
    class ConcurrentUsers < Driver
      ACTIONS_PER_USER = 8

      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &)
        actions_left = @users.size * (ACTIONS_PER_USER - 1)
        samples = [] #: Array[Sample]
        first_idle_at = nil #: Float?
        @pool.open(@users.size).each_with_index do |connection, index|
          start_action(connection, @users.fetch(index), slice)
        end
        until @reactor.idle?
          @reactor.wait do |connection, exchange|
            samples << exchange.conclude(slice.phase)
            visit = exchange.visit
            if !visit.done?
              @reactor.start(connection, Exchange.new(visit))
            elsif actions_left.positive?
              actions_left -= 1
              start_action(connection, visit.user, slice)
            else
              first_idle_at ||= exchange.finished
              # A server's thread may wait on an idle connection while other requests queue.
              connection.close
            end
          end
        end
        Window.new(samples.fetch(@users.size - 1).finish, first_idle_at.to_f).work(samples)
      end

      private

      #: (Connection, Scenario::User, Slice) -> void
      def start_action(connection, user, slice)
        @reactor.start(connection, Exchange.new(deck(slice).deal(user)))
      end
    end
  end
end
