# frozen_string_literal: true

module Paceline
  module Servers
    # Warnings about how the app was served, each a code and a message.
    class Notes
      # @rbs @events: Hash[String, Array[String]]
      # @rbs @retired: Integer

      # `retired` is the number of workers that the server replaced on purpose.
      #
      #: (Hash[String, Array[String]], Integer) -> void
      def initialize(events, retired)
        @events = events
        @retired = retired
      end

      #: () -> Array[[String, String]]
      def to_a
        {
          "cookies_bridged" => @events["bridge"].to_a.map { |server| cookies_bridged(server) },
          "sendfile_off" => @events["sendfile_off"].to_a.map { |header| sendfile_off(header) },
          "workers_replaced" => [workers_replaced].compact,
          "gc_capped" => @events["gc_capped"].to_a.map { |detail| gc_capped(detail) },
          "other_instruments" => @events["instrument"].to_a.sort.map { |name| instrument(name) }
        }.flat_map { |code, messages| [code].product(messages) }
      end

      private

      #: (String) -> String
      def cookies_bridged(server)
        "#{server} garbles a header with several values, such as Rack 3's cookies, so Paceline " \
          "joined them for it. In production it needs a newer version, or a middleware that " \
          "does the same."
      end

      #: (String) -> String
      def sendfile_off(header)
        "The app hands files to a proxy with #{header}. " \
          "Without a proxy, it was made to send them itself."
      end

      #: () -> String?
      def workers_replaced
        return if @retired.zero?

        "The server replaced #{Figures.count(@retired, "worker")} on purpose in one round, " \
          "by recycling or reforking. What that costs is part of the result."
      end

      #: (String) -> String
      def gc_capped(detail)
        mode, cap = detail.split
        resumed = @events["gc_resumed"].to_a.include?(detail)
        what = resumed ? "stayed above it, so Ruby's own GC took over" : "collected there"
        "With gc=#{mode}, a worker reached its cap of #{cap} MB and #{what}. " \
          "Raise the cap, as in gc=#{mode}:4GB."
      end

      #: (String) -> String
      def instrument(name)
        "The app records these requests with #{name}. That work is in every figure, and makes " \
          "queries and partials look slower than they are. Unless your users' requests are " \
          "recorded too, switch it off, or sign in with an account that does not have it."
      end
    end
  end
end
