# frozen_string_literal: true

require "json"
require "time"

module Paceline
  module Init
    module Har
      # The requests of a HAR file that a person made on one app.
      class Archive
        LIMIT_MB = 200

        # Deep, because a browser records the stack of the script that made each request.
        DEPTH = 1000

        attr_reader :host #: String

        # Every request, in the order of time.
        attr_reader :all #: Array[Entry]

        # The requests to replay. Redirects are folded into the one that caused them.
        attr_reader :entries #: Array[Entry]

        # How many requests were left out, for each reason.
        attr_reader :dropped #: Hash[String, Integer]

        #: (InputFile) -> void
        def initialize(input)
          @all = in_order(parse(input).map { |raw| Entry.new(raw) })
          @dropped = Hash.new(0)
          @host = main_host
          @entries = []
          folded = fold_redirects(all.dup)
          turbo = TurboRequests.new(folded)
          folded.each do |entry|
            reason = reason_to_drop(entry) || turbo.reason_to_drop(entry)
            reason ? dropped[reason] += 1 : entries << entry
          end
        end

        private

        # The parser's own message would quote the file, with its cookies.
        #
        #: (InputFile) -> Array[untyped]
        def parse(input)
          json = Nesting.json(input.read(limit_mb: LIMIT_MB), input.path, DEPTH)
          entries = json.dig("log", "entries")
          return entries if entries.is_a?(Array)

          input.fail! "has no `log.entries`. Save the HAR file from the browser again."
        rescue JSON::ParserError
          input.fail! "starts like a HAR file, but is not valid JSON; it may be cut short. " \
            "Save it from the browser again."
        end

        #: (Array[Entry]) -> Array[Entry]
        def in_order(entries)
          entries.sort_by.with_index { |entry, index| [Time.iso8601(entry.started), index] }
        rescue ArgumentError
          entries
        end

        # The host that served the most pages. Trackers may get more requests, but no page.
        #
        #: () -> String
        def main_host
          served = all.reject { |entry| entry.host.empty? || entry.asset? }
          pages = served.select { _1.html? && _1.header("sec-fetch-dest") != "iframe" }
          (pages.empty? ? served : pages).map(&:host).tally.max_by(&:last)&.first.to_s
        end

        #: (Array[Entry]) -> Array[Entry]
        def fold_redirects(rest)
          folded = [] #: Array[Entry]
          while (entry = rest.shift)
            folded << entry
            while entry.host == host && (following = take_redirect(entry.last, rest))
              entry.redirects << following
            end
          end
          folded
        end

        # Removes the request that followed this one's redirect from `rest`, and returns it.
        #
        #: (Entry, Array[Entry]) -> Entry?
        def take_redirect(entry, rest)
          location = entry.location
          return unless location && location.host == host

          verbs = (entry.status >= 307) ? [entry.verb] : Wire::Request::READS
          index = rest.index do |other|
            other.host == host && other.target == location.target && verbs.include?(other.verb)
          end
          rest.delete_at(index) if index
        end

        #: (Entry) -> String?
        def reason_to_drop(entry)
          return "to other hosts" if entry.host != host || host.empty?
          return "for assets" if entry.asset? || entry.last.asset?
          return "that failed" unless entry.last.status.between?(200, 399)
          return "that sign out" if entry.sign_out?
          return "that may change data with a GET" if entry.read? && Safety.harmful?(entry.path)

          known_verb = (Plan::StepReader::VERBS - ["submit"]).include?(entry.verb.downcase)
          "that a scenario cannot send" unless known_verb && entry.body.usable?
        end
      end
    end
  end
end
