# frozen_string_literal: true

module Paceline
  module Init
    module Har
      # Finds the recorded requests that Turbo made by itself. They are not steps.
      class TurboRequests
        PURPOSE_HEADERS = %w[x-sec-purpose sec-purpose purpose].freeze #: Array[String]
        ALL_FRAMES = Scenario::FrameChoice.new(0) #: Scenario::FrameChoice

        # @rbs @entries: Array[Entry]
        # @rbs @frames: Array[[String?, String]]

        # `entries` are in the order of time, with their redirects folded in.
        #
        #: (Array[Entry]) -> void
        def initialize(entries)
          @entries = entries
          @frames = []
        end

        # Why an entry is left out, or nil. Call it for each entry, in order.
        #
        #: (Entry) -> String?
        def reason_to_drop(entry)
          return "that only prefetch a link" if prefetch?(entry) && !clicked?(entry)

          frame = entry.header("turbo-frame")
          index = @frames.index([frame, entry.target]) if entry.read?
          @frames.delete_at(index) if index
          note_frames(entry.last, frame, nested: !index.nil?) if entry.last.html?
          "for Turbo frames that their step loads" if index
        end

        private

        #: (Entry) -> bool
        def prefetch?(entry)
          PURPOSE_HEADERS.any? { |name| entry.header(name)&.include?("prefetch") }
        end

        # A click uses the prefetched page, and sends no request. It shows only in the Referer
        # of a later request, which must come before the page is fetched again.
        #
        #: (Entry) -> bool
        def clicked?(entry)
          page = entry.last
          later = @entries.drop(@entries.index(entry).to_i + 1)
          until_again = later.take_while { |other| !(other.last.read? && same?(other.last, page)) }
          until_again.any? { |other| same?(Entry.for_url(other.header("referer")), page) }
        end

        #: (Entry, Entry) -> bool
        def same?(one, other) = one.host == other.host && one.target == other.target

        # Notes the frames that a step will load when it gets this page.
        #
        #: (Entry, String?, nested: bool) -> void
        def note_frames(page, only_in, nested:)
          @frames.clear unless only_in
          return unless page.text.include?("<turbo-frame")

          document = Scenario::Page.parse(page.text)
          root = only_in ? document.css("turbo-frame").find { _1["id"] == only_in } : document
          return unless root

          ALL_FRAMES.each_in(root, nested: nested) do |frame, _|
            @frames << [frame["id"], frame["src"].to_s.sub(%r{\A(https?:)?//[^/]*}, "")]
          end
        rescue Wire::Failure
          nil
        end
      end
    end
  end
end
