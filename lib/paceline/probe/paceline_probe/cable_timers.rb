# frozen_string_literal: true

module PacelineProbe
  # Keeps what Action Cable does by the clock out of the counts. It would fall to whichever
  # request is under way, and a slower variant would get more of it.
  module CableTimers
    # Paceline's subscribers need no pings.
    module NoPings
      #: () -> void
      def setup_heartbeat_timer
      end
    end

    # Solid Cable's listener sleeps between its polls.
    module Polls
      REMEMBERED = 5

      # @rbs @paceline_polls: Array[Integer]
      # @rbs @paceline_woke_at: Integer?

      private

      # Ruby counts the objects of all threads as one, and another thread can run during a poll.
      # So a poll is taken to allocate as few as the least of the latest did.
      #
      #: (untyped) -> void
      def sleep(seconds)
        PacelineProbe.aside = true
        before = @paceline_woke_at
        if before
          polls = @paceline_polls || [] #: Array[Integer]
          @paceline_polls = polls
          polls << GC.stat(:total_allocated_objects) - before
          polls.shift if polls.size > REMEMBERED
          Counts.discount(polls.min.to_i)
        end
        super # steep:ignore
        @paceline_woke_at = GC.stat(:total_allocated_objects)
      end
    end

    Hooks.on("ActionCable::Server::Base") { |server| Hooks.patch(server, NoPings) }
    Hooks.on("ActionCable::SubscriptionAdapter::SolidCable::Listener") do |listener|
      Hooks.patch(listener, Polls)
    end
  end
end
