# frozen_string_literal: true

module Paceline
  module Load
    # Turns a slice into requests. Each kind of load is a subclass.
    class Driver
      # What a driver needs to know of an experiment's settings.
      #
      # @rbs!
      #   interface _Settings
      #     def users: () -> Integer
      #     def rate: () -> Float?
      #     def timeout: () -> Float
      #     def slow_clients: () -> Integer
      #     def steady?: () -> bool
      #     def duration: () -> Float?
      #     def requests: () -> Integer?
      #     def think: () -> Range[Float]?
      #     def processes: () -> Integer
      #   end

      # @rbs @script: Scenario::Script
      # @rbs @users: Array[Scenario::User]
      # @rbs @slow_users: Array[Scenario::User]
      # @rbs @pool: ConnectionPool
      # @rbs @settings: _Settings
      # @rbs @reactor: Reactor
      # @rbs @decks: Hash[Integer, Scenario::Deck]

      # Arrivals share a few sessions, as apps limit sign-ins and sessions.
      SESSIONS_FOR_ARRIVALS = 5

      #: (_Settings) -> singleton(Driver)
      def self.for(settings)
        return Steady if settings.steady?
        return Arrivals if settings.rate

        (settings.users > 1) ? ConcurrentUsers : SingleUser
      end

      # How many users must be signed in.
      #
      #: (_Settings) -> Integer
      def self.users(settings)
        (settings.rate ? SESSIONS_FOR_ARRIVALS : settings.users) + settings.slow_clients
      end

      #: (Scenario::Script, Array[Scenario::User], ConnectionPool, _Settings) -> void
      def initialize(script, users, pool, settings)
        @script = script
        @users = users.first(users.size - settings.slow_clients)
        @slow_users = users.last(settings.slow_clients)
        @pool = pool
        @settings = settings
        @reactor = Reactor.new(settings.timeout)
        @decks = {}
        OpenFiles.allow(settings.rate ? OpenLoop::MAX_CONNECTIONS : users.size, needed: users.size)
      end

      # A slice with too many samples for memory writes them to the log that the block returns.
      #
      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &) = raise(NotImplementedError)

      # Nil unless a slice is one step.
      #
      #: (Slice) -> Integer?
      def next_endpoint(slice) = nil

      #: (Reactor::_Stopwatch?) -> void
      def stopwatch=(stopwatch)
        @reactor.stopwatch = stopwatch
      end

      private

      # Slices with the same seed share a deck, so each continues where the last one stopped.
      #
      #: (Slice) -> Scenario::Deck
      def deck(slice)
        @decks[slice.seed] ||= Scenario::Deck.new(@script, slice.seed, slice.actions)
      end
    end
  end
end
