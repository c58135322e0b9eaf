# frozen_string_literal: true

module Paceline
  module Experiment
    # A round's place among those that run side by side. Most need only their own core. One whose
    # variants take turns needs the whole machine, and waits for it.
    class Seat
      # Counts those that are at work.
      class Room
        attr_reader :turn #: Thread::Mutex

        # @rbs @filling: Array[Seat]
        # @rbs @working: Integer
        # @rbs @lock: Thread::Mutex
        # @rbs @changed: Thread::ConditionVariable

        #: (Integer) -> void
        def initialize(working)
          @working = working
          @filling = []
          @turn = Thread::Mutex.new
          @lock = Thread::Mutex.new
          @changed = Thread::ConditionVariable.new
        end

        # Notes that this seat's round has measured all that it needs, and only fills the time.
        #
        #: (Seat) -> void
        def fill(seat) = @lock.synchronize { @filling << seat }

        #: () -> bool
        def needed? = @lock.synchronize { @working > @filling.size }

        # Returns once all others have left, or wait here too. They go on one at a time.
        #
        #: () -> void
        def wait_until_alone
          leave
          @lock.synchronize do
            @changed.wait(@lock) while @working.positive?
            @working += 1
          end
        end

        #: (?Seat?) -> void
        def leave(seat = nil)
          @lock.synchronize do
            @working -= 1
            @filling.delete(seat) if seat
            @changed.broadcast
          end
        end
      end

      # Nil if cores cannot be chosen here.
      attr_reader :core #: Integer?

      # How many rounds run side by side, and how many could.
      attr_reader :rounds #: Integer
      attr_reader :most_rounds #: Integer

      # @rbs @room: Room

      #: (?core: Integer?, ?rounds: Integer, ?most_rounds: Integer, ?room: Room) -> void
      def initialize(core: nil, rounds: 1, most_rounds: 1, room: Room.new(1))
        @core = core
        @rounds = rounds
        @most_rounds = most_rounds
        @room = room
      end

      #: () -> void
      def wait_until_alone = @room.wait_until_alone

      # Repeats the block until no other round of the wave needs more time, or the `deadline`.
      # The core would be idle otherwise.
      #
      #: (Float) { () -> void } -> void
      def fill_until(deadline)
        @room.fill(self)
        yield while @room.needed? && Clock.now < deadline
      end

      # Runs the block while no other round of the wave runs such a block.
      #
      #: [T] () { () -> T } -> T
      def one_at_a_time(&) = @room.turn.synchronize(&)

      #: () -> void
      def leave = @room.leave(self)
    end
  end
end
