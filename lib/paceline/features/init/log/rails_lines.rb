# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Reads Rails' own log, where a request's path and status are on different
      # lines, with those of other requests between them.
      class RailsLines < Lines
        STARTED = /Started ([A-Z-]{3,20}) "(.*?)" for /n
        EVENT = /#{STARTED}|Completed (\d{3}) |No route matches \[[A-Z]+\] "(.*?)"/n

        # A line's writer is its request id, or else its process and tags.
        REQUEST_ID = /\h{8}-\h{4}-\h{4}-\h{4}-\h{12}|\h{32}/n
        TIME = /\d{4}-\d\d-\d\d[T ]?|\d\d:\d\d:\d\d[.,\d]*|\A[A-Z], |[A-Z]+ -- /n

        # The limits on requests that wait for their status: writers, and requests for each writer.
        WRITERS = 500
        DEPTH = 16

        # @rbs @waiting: Hash[String, Array[[String, String]]]
        # @rbs @guesses: Integer

        #: (String) -> bool
        def self.match?(line) = line.match?(STARTED)

        #: (Tally) -> void
        def initialize(tally)
          super
          @waiting = {}
          @guesses = 0
        end

        #: () -> String
        def kind = "a Rails log"

        #: () -> bool
        def only_requests? = false

        #: (String) -> void
        def read(line)
          # This is much faster than the regexp, and most lines stop here.
          return unless line.include?("Started ") || line.include?("Completed ") ||
            line.include?("No route ")

          match = EVENT.match(line) or return
          prefix = match.pre_match
          return if prefix.include?("Parameters: ")
          return start(writer(prefix), match[1].to_s, match[2].to_s) if match[1]

          match[3] ? complete(writer(prefix), match[3].to_i) : unroutable(match[4].to_s)
        end

        # Counts the requests that never got a status.
        #
        #: () -> Array[String]
        def finish
          flush_oldest_writer until @waiting.empty?
          return [] if @guesses.zero?

          ["#{Figures.count(@guesses, "failure")} came while untagged requests overlapped, " \
            "and may be blamed on the wrong one. " \
            "`config.log_tags = [:request_id]` tells them apart."]
        end

        private

        #: (String) -> String
        def writer(prefix)
          return prefix if prefix.empty?

          prefix[REQUEST_ID] || prefix.gsub(TIME, "").strip[0, 200].to_s
        end

        # No controller answers for an asset, so no status will follow.
        #
        #: (String, String, String) -> void
        def start(writer, verb, target)
          asset = target.start_with?("/assets/", "/packs/", "/cable")
          return @tally.count(verb, target, nil) if asset || target.bytesize > Tally::LONGEST

          requests = (@waiting[writer] ||= [])
          requests << [verb, target]
          count(requests.shift, nil) if requests.size > DEPTH
          flush_oldest_writer if @waiting.size > WRITERS
        end

        # The status goes to the latest request. If it went to the earliest, one request that never
        # completes would shift every later status.
        #
        #: (String, Integer) -> void
        def complete(writer, status)
          requests = @waiting[writer] or return
          @guesses += 1 if requests.size > 1 && status >= 400
          settle(writer, -1, status)
        end

        # Rails may log this error without the request's tags.
        #
        #: (String) -> void
        def unroutable(path)
          @waiting.keys.reverse_each do |writer|
            requests = @waiting.fetch(writer)
            index = requests.rindex { |_, target| target.partition("?").first == path }
            return settle(writer, index, 404) if index
          end
        end

        #: (String, Integer, Integer) -> void
        def settle(writer, index, status)
          requests = @waiting.fetch(writer)
          count(requests.delete_at(index), status)
          @waiting.delete(writer) if requests.empty?
        end

        #: () -> void
        def flush_oldest_writer = @waiting.shift&.last&.each { |request| count(request, nil) }

        #: ([String, String]?, Integer?) -> void
        def count(request, status)
          @tally.count(request[0], request[1], status) if request
        end
      end
    end
  end
end
