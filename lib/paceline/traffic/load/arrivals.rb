# frozen_string_literal: true

module Paceline
  module Load
    # Actions arrive at a rate, at seeded random times, whether or not earlier ones are done.
    # A request's time counts from its planned start. A queue takes time to form, so a slice
    # lasts seconds, and its first part is not timed.
    class Arrivals < Driver
      RAMP = 0.25
      MAX_CONNECTIONS = 512

      # @rbs @free: Array[Connection]
      # @rbs @opened: Integer

      # The length of a slice at a rate: two seconds, or ten arrivals.
      #
      #: (Float) -> Float
      def self.slice_seconds(rate) = [2.0, 10 / rate].max

      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &)
        rate = @settings.rate.to_f
        seconds = Arrivals.slice_seconds(rate)
        @opened = @users.size
        @free = @pool.open(@opened)
        start = Clock.now
        random = Seed.random(slice.seed, slice.index)
        schedule = Schedule.new((rate * seconds).round, start, start + seconds, random)
        samples, slow_samples = follow(schedule, slice)
        @pool.close
        work = Window.new(start + seconds * RAMP, start + seconds).work(samples)
        work.samples.concat(slow_samples)
        work
      end

      private

      # Returns the samples of the arrivals, and those of the slow clients. Slow clients hang
      # up after the last arrival, so that they do not delay another variant's turn.
      #
      #: (Schedule, Slice) -> [Array[Sample], Array[Sample]]
      def follow(schedule, slice)
        samples = [] #: Array[Sample]
        slow_samples = [] #: Array[Sample]
        slow = slow_clients(slice)
        start_due(schedule, slice)
        until schedule.left.zero?
          slow.tick { |sample| slow_samples << sample } if Clock.now >= slow.due
          next_arrival = connection_available? ? schedule.due : Float::INFINITY
          collect([next_arrival, slow.due].min, slice, samples)
          start_due(schedule, slice)
        end
        slow.close
        collect(Float::INFINITY, slice, samples) until @reactor.idle?
        [samples, slow_samples]
      end

      #: (Slice) -> SlowClients
      def slow_clients(slice)
        deck = Scenario::Deck.new(@script, Seed.derive(slice.seed, slice.index))
        SlowClients.new((slice.phase == :timed) ? @slow_users : [], deck)
      end

      #: () -> bool
      def connection_available? = @free.any? || @opened < MAX_CONNECTIONS

      #: () -> Connection
      def add_connection
        @opened += 1
        @pool.add
      end

      #: (Schedule, Slice) -> void
      def start_due(schedule, slice)
        while connection_available? && schedule.due <= Clock.now
          connection = @free.shift || add_connection
          visit = deck(slice).deal(@users.fetch(schedule.left % @users.size))
          @reactor.start(connection, Exchange.new(visit, schedule.take))
        end
      end

      # Each arrival is a separate visitor, whose connection closes when the action ends.
      #
      #: (Float, Slice, Array[Sample]) -> void
      def collect(deadline, slice, samples)
        @reactor.wait(deadline) do |connection, exchange|
          samples << exchange.conclude(slice.phase)
          if exchange.visit.done?
            connection.close
            @free << connection
          else
            @reactor.start(connection, Exchange.new(exchange.visit))
          end
        end
      end
    end
  end
end
