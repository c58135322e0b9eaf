# frozen_string_literal: true

module Paceline
  module Load
    # Actions that arrive at a rate, at seeded random times, whether or not earlier
    # ones are done. A request's time counts from its planned start. A queue takes
    # time to form, so a slice lasts seconds and its first part is left out. Slow
    # clients hang up after the last arrival, so that they hold up no other variant's turn.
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
        @free = @lines.open(@opened = @users.size)
        start = Clock.now
        times = Schedule.new((rate * seconds).round, start, start + seconds, Seed.random(slice.seed, slice.index))
        samples = [] #: Array[Sample]
        untimed = [] #: Array[Sample]
        slow = SlowClients.new((slice.phase == :timed) ? @slow_users : [], Scenario::Deck.new(@script, Seed.derive(slice.seed, slice.index)))
        admit(times, slice)
        until times.left.zero?
          slow.tick { |sample| untimed << sample } if Clock.now >= slow.due
          collect([room? ? times.due : Float::INFINITY, slow.due].min, slice, samples)
          admit(times, slice)
        end
        slow.close
        collect(Float::INFINITY, slice, samples) until @reactor.idle?
        @lines.close
        Window.new(start + seconds * RAMP, start + seconds).work(samples).tap { |work| work.samples.concat(untimed) }
      end

      private

      #: () -> bool
      def room? = @free.any? || @opened < MAX_CONNECTIONS

      #: (Schedule, Slice) -> void
      def admit(times, slice)
        while room? && times.due <= Clock.now
          line = @free.shift || @lines.spare.tap { @opened += 1 }
          visit = deck(slice).deal(@users.fetch(times.left % @users.size))
          @reactor.start(line, Exchange.new(visit, times.take))
        end
      end

      # Each arrival is a visitor of its own, whose connection ends with the action.
      #
      #: (Float, Slice, Array[Sample]) -> void
      def collect(latest, slice, samples)
        @reactor.wait(latest) do |line, exchange|
          samples << exchange.conclude(slice.phase)
          next @reactor.start(line, Exchange.new(exchange.visit)) unless exchange.visit.done?

          line.close
          @free << line
        end
      end
    end
  end
end
