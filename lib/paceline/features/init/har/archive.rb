# frozen_string_literal: true

require "json"
require "time"

module Paceline
  module Init
    module Har
      # A HAR file, cut down to what a person did on one app.
      class Archive
        LIMIT_MB = 200

        # A browser records the stack of the script that made each request.
        DEPTH = 1000

        attr_reader :host #: String

        # Every request, in the order of time.
        attr_reader :all #: Array[Entry]

        # The requests to replay. Redirects are folded into the one that caused them.
        attr_reader :entries #: Array[Entry]

        # How many requests were left out, for each reason.
        attr_reader :dropped #: Hash[String, Integer]

        #: (Source) -> void
        def initialize(source)
          @all = in_order(parse(source).map { |raw| Entry.new(raw) })
          @dropped = Hash.new(0)
          @host = main_host
          @entries = fold(all.dup).reject { |entry| reason(entry)&.tap { |reason| dropped[reason] += 1 } }
        end

        private

        # The parser's own message would quote the file, with its cookies.
        #
        #: (Source) -> Array[untyped]
        def parse(source)
          entries = Nesting.json(source.read(limit_mb: LIMIT_MB), source.path, DEPTH).dig("log", "entries")
          return entries if entries.is_a?(Array)

          source.fail! "has no `log.entries`. Save the HAR file from the browser again."
        rescue JSON::ParserError
          source.fail! "starts like a HAR file, but is not valid JSON; it may be cut short. " \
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
          pages = served.select { |entry| entry.html? && entry.header("sec-fetch-dest") != "iframe" }
          (pages.empty? ? served : pages).map(&:host).tally.max_by(&:last)&.first.to_s
        end

        #: (Array[Entry]) -> Array[Entry]
        def fold(rest)
          folded = [] #: Array[Entry]
          while (entry = rest.shift)
            folded << entry
            while entry.host == host && (place = entry.last.redirect) && place.first == host
              verbs = (entry.last.status >= 307) ? [entry.last.verb] : Wire::Request::READS
              index = rest.index { |other| place == [other.host, other.target] && verbs.include?(other.verb) } or break
              entry.followers.concat(rest.slice!(index, 1).to_a)
            end
          end
          folded
        end

        #: (Entry) -> String?
        def reason(entry)
          return "to other hosts" if entry.host != host || host.empty?
          return "for assets" if entry.asset? || entry.last.asset?
          return "that failed" unless entry.last.status.between?(200, 399)
          return "that sign out" if entry.path.match?(Caution::SIGN_OUT)
          return "that sign out" if entry.intent == "DELETE" && entry.path.match?(Caution::SIGN_IN)
          return "that may change data with a GET" if entry.read? && Caution.harmful?(entry.path)

          verbs = Plan::StepReader::VERBS - ["submit"]
          "that a scenario cannot send" unless verbs.include?(entry.verb.downcase) && entry.body.usable?
        end
      end
    end
  end
end
