# frozen_string_literal: true

module Paceline
  module Servers
    # What a result must say about how the app was served.
    class Notes
      # @rbs @events: Hash[String, Array[String]]
      # @rbs @retired: Integer

      #: (Hash[String, Array[String]], Integer) -> void
      def initialize(events, retired)
        @events = events
        @retired = retired
      end

      #: () -> Array[[String, String]]
      def to_a = [*bridged, *sendfile_off, *replaced, *gc_capped, *instruments]

      private

      #: () -> Array[[String, String]]
      def instruments
        @events["instrument"].to_a.sort.map do |name|
          ["other_instruments", "The app records these requests with #{name}. That work is in every figure, " \
            "and makes queries and partials look dearer than they are. Unless your users' requests " \
            "are recorded too, switch it off, or sign in with an account that does not have it."]
        end
      end

      #: () -> Array[[String, String]]
      def gc_capped
        @events["gc_capped"].to_a.map do |detail|
          mode, cap = detail.split
          what = @events["gc_resumed"].to_a.include?(detail) ? "stayed above it, so Ruby's own GC took over" : "collected there"
          ["gc_capped", "With gc=#{mode}, a worker reached its cap of #{cap} MB and #{what}. Raise the cap, as in gc=#{mode}:4GB."]
        end
      end

      #: () -> Array[[String, String]]
      def bridged
        @events["bridge"].to_a.map do |server|
          ["cookies_bridged", "#{server} garbles a header with several values, such as Rack 3's cookies, so Paceline " \
            "joined them for it. In production it needs a newer version, or a middleware that does the same."]
        end
      end

      #: () -> Array[[String, String]]
      def sendfile_off
        @events["sendfile_off"].to_a.map do |header|
          ["sendfile_off", "The app hands files to a proxy with #{header}. Without a proxy, it was made to send them itself."]
        end
      end

      #: () -> Array[[String, String]]
      def replaced
        return [] if @retired.zero?

        [["workers_replaced", "The server replaced #{Figures.count(@retired, "worker")} on purpose in one round, " \
          "by recycling or reforking. What that costs is part of the result."]]
      end
    end
  end
end
