# frozen_string_literal: true

module Paceline
  module Load
    # Several users at once. A slice is a fixed list of actions, each taken by the
    # next free user. Only the time in which all users are active counts: from when
    # each could have had an answer, until one finds nothing left to do.
    class Burst < Driver
      ACTIONS_PER_USER = 8

      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &)
        left = @users.size * (ACTIONS_PER_USER - 1)
        samples = [] #: Array[Sample]
        closing = nil #: Float?
        @lines.open(@users.size).zip(@users) { |line, user| @reactor.start(line, Exchange.new(deck(slice).deal(user))) if user }
        until @reactor.idle?
          @reactor.wait do |line, exchange|
            samples << exchange.conclude(slice.phase)
            next @reactor.start(line, Exchange.new(exchange.visit)) unless exchange.visit.done?
            next @reactor.start(line, Exchange.new(deck(slice).deal(exchange.visit.user))) unless (left -= 1).negative?

            closing ||= exchange.finished
            # A server's thread may wait on an idle connection while others queue.
            line.close
          end
        end
        Window.new(samples.fetch(@users.size - 1).finish, closing.to_f).work(samples)
      end
    end
  end
end
