# frozen_string_literal: true

module Paceline
  module Scenario
    # The `<turbo-frame src>` elements of one page that are still to be loaded.
    class FrameQueue
      Frame = Struct.new(
        :node, #: Page::node
        :url, #: Wire::Url
        :endpoint #: Integer
      )

      MAX_FRAMES = 500

      # Ruby searches fastest for up to eight bytes.
      TAG_START = "<turbo-f".b.freeze
      TAG_WITH_SOURCE = /<turbo-frame\s(?:[^>"']|"[^"]*"|'[^']*')*?src\s*=/n

      attr_reader :page #: Page

      # @rbs @choice: FrameChoice
      # @rbs @target: Wire::Target
      # @rbs @frames: Array[Frame]
      # @rbs @seen: Hash[[String?, Wire::Url], bool]

      # A quick test, so that only pages with such a frame are parsed.
      #
      #: (Page) -> bool
      def self.needed?(page)
        body = page.response.body
        start = body.index(TAG_START)
        !start.nil? && body.match?(TAG_WITH_SOURCE, start) && (page.html? || page.turbo_stream?)
      end

      # If the page answers a request for the frame `only_in`, Turbo ignores the rest of it.
      #
      #: (Page, FrameChoice, Wire::Target, String?) -> void
      def initialize(page, choice, target, only_in)
        @page = page
        @choice = choice
        @target = target
        @frames = []
        @seen = {}
        root = (only_in && page.html?) ? page.frame(only_in) : page.document
        add_frames(root, nested: false) if root
      end

      #: () -> Frame?
      def current = @frames.first

      # Takes the answer for the current frame, and puts its content into the page.
      #
      #: (Page) -> void
      def receive(answer)
        node = @frames.shift&.node
        add_frames(node, nested: true) if node && page.fill_frame(node, answer)
      end

      private

      #: (Page::node, nested: bool) -> void
      def add_frames(root, nested:)
        @choice.each_in(root, nested: nested) do |node, endpoint|
          url = @target.resolve(node["src"].to_s, page.address)
          add(Frame.new(node, url, endpoint)) if url
        end
      end

      #: (Frame) -> void
      def add(frame)
        key = [frame.node["id"], frame.url] #: [String?, Wire::Url]
        @frames << frame unless @seen.key?(key)
        @seen[key] = true
        return if @seen.size <= MAX_FRAMES

        raise Wire::Failure.new("the page loads more than #{MAX_FRAMES} Turbo frames",
          advice: "name the ones to load with `frames:`, or write `frames: none`")
      end
    end
  end
end
