# frozen_string_literal: true

module Paceline
  module Load
    # Turns a slice into requests. Each kind of load is a subclass.
    class Driver
      # @rbs @script: Scenario::Script
      # @rbs @users: Array[Scenario::User]
      # @rbs @slow_users: Array[Scenario::User]
      # @rbs @lines: Lines
      # @rbs @settings: Plan::Settings
      # @rbs @reactor: Reactor
      # @rbs @decks: Hash[Integer, Scenario::Deck]

      # Arrivals share a few sessions, as apps limit sign-ins and sessions.
      SESSIONS_FOR_ARRIVALS = 5

      #: (Plan::Settings) -> singleton(Driver)
      def self.for(settings)
        return Steady if settings.steady?
        return Arrivals if settings.rate

        (settings.users > 1) ? Burst : Solo
      end

      #: (Plan::Settings) -> Integer
      def self.users(settings) = (settings.rate ? SESSIONS_FOR_ARRIVALS : settings.users) + settings.slow_clients

      #: (Scenario::Script, Array[Scenario::User], Lines, Plan::Settings) -> void
      def initialize(script, users, lines, settings)
        @script = script
        @users = users.first(users.size - settings.slow_clients)
        @slow_users = users.last(settings.slow_clients)
        @lines = lines
        @settings = settings
        @reactor = Reactor.new(settings.timeout)
        @decks = {}
        OpenFiles.allow(settings.rate ? Inflow::MAX_CONNECTIONS : users.size, needed: users.size)
      end

      # A slice that is too long to hold writes its samples to the log that the block gives.
      #
      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &) = raise(NotImplementedError)

      private

      # Slices with one seed deal from one deck, each going on where the last stopped.
      #
      #: (Slice) -> Scenario::Deck
      def deck(slice) = (@decks[slice.seed] ||= Scenario::Deck.new(@script, slice.seed))
    end
  end
end
