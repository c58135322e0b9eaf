# frozen_string_literal: true

module Paceline
  module Scenario
    # Which Turbo frames a step loads, and the endpoint of each.
    class FrameChoice
      LOADABLE = "turbo-frame[src]:not([disabled]):not([complete])"
      HIDDEN = /display\s*:\s*none/i

      # @rbs @endpoints: Integer | Hash[String, Integer]

      # Takes one endpoint for all the frames that a user would see, or one for each id to load.
      # An id may hold a `*`.
      #
      #: (Integer | Hash[String, Integer]) -> void
      def initialize(endpoints)
        @endpoints = endpoints
      end

      #: () -> Array[Integer]
      def endpoints
        endpoints = @endpoints
        endpoints.is_a?(Integer) ? [endpoints] : endpoints.values
      end

      # Yields each frame to load inside `root`, with its endpoint. `nested` is true if `root` is a
      # frame that the page loaded.
      #
      #: (Page::node, nested: bool) { (Page::node, Integer) -> void } -> void
      def each_in(root, nested:)
        root.css(LOADABLE).each do |frame|
          endpoint = endpoint_for(frame, nested: nested) unless inert?(frame)
          yield frame, endpoint if endpoint
        end
      end

      private

      # Nil if the frame is not loaded. A lazy frame that came in another frame is left out,
      # as that is how endless scrolling is built.
      #
      #: (Page::node, nested: bool) -> Integer?
      def endpoint_for(frame, nested:)
        endpoints = @endpoints
        if endpoints.is_a?(Hash)
          endpoints.find { |id, _| File.fnmatch?(id, frame["id"].to_s) }&.last
        elsif !frame["loading"].to_s.casecmp?("lazy") || !(nested || hidden?(frame))
          endpoints
        end
      end

      # The template of a Turbo stream is put into the page. Other templates are not.
      #
      #: (Page::node) -> bool
      def inert?(frame)
        return true if frame["src"].to_s.strip.empty?

        frame.ancestors.any? do |node|
          node.name == "noscript" || (node.name == "template" && node.parent.name != "turbo-stream")
        end
      end

      #: (Page::node) -> bool
      def hidden?(frame)
        [frame, *frame.ancestors.select(&:element?)].any? do |node|
          closed = %w[dialog details].include?(node.name) && !node.key?("open")
          styled = node["style"].to_s.match?(HIDDEN)
          closed || styled || node.key?("hidden") || node.key?("popover")
        end
      end
    end
  end
end
