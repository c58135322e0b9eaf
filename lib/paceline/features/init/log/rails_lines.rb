# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Reads Rails' own log, where a request's path and status are on different
      # lines, with those of other requests between them.
      class RailsLines
        STARTED = /Started ([A-Z-]{3,20}) "(.*?)" for /n
        EVENT = /#{STARTED}|Completed (\d{3}) |No route matches \[[A-Z]+\] "(.*?)"/n

        # What tells writers apart: a request's id, or else the process and the tags.
        REQUEST_ID = /\h{8}-\h{4}-\h{4}-\h{4}-\h{12}|\h{32}/n
        TIME = /\d{4}-\d\d-\d\d[T ]?|\d\d:\d\d:\d\d[.,\d]*|\A[A-Z], |[A-Z]+ -- /n

        # So many writers, and requests of each, may wait for their status.
        WRITERS = 500
        DEPTH = 16

        # @rbs @tally: Tally
        # @rbs @waiting: Hash[String, Array[[String, String]]]
        # @rbs @guesses: Integer

        #: (String) -> bool
        def self.match?(line) = line.match?(STARTED)

        #: (Tally) -> void
        def initialize(tally)
          @tally = tally
          @waiting = {}
          @guesses = 0
        end

        #: () -> String
        def kind = "a Rails log"

        #: (String) -> void
        def read(line)
          return unless line.include?("Started ") || line.include?("Completed ") || line.include?("No route ")

          match = EVENT.match(line) or return
          prefix = match.pre_match
          return if prefix.include?("Parameters: ")
          return start(writer(prefix), match[1].to_s, match[2].to_s) if match[1]

          match[3] ? complete(writer(prefix), match[3].to_i) : unroutable(match[4].to_s)
        end

        # Counts the requests that never got a status, and gives notes for the user.
        #
        #: () -> Array[String]
        def finish
          give_up until @waiting.empty?
          return [] if @guesses.zero?

          ["#{Figures.count(@guesses, "failure")} came while untagged requests overlapped, " \
            "and may be blamed on the wrong one. " \
            "`config.log_tags = [:request_id]` tells them apart."]
        end

        private

        #: (String) -> String
        def writer(prefix) = prefix.empty? ? prefix : prefix[REQUEST_ID] || prefix.gsub(TIME, "").strip[0, 200].to_s

        # No controller answers for an asset, so no status will follow.
        #
        #: (String, String, String) -> void
        def start(writer, verb, target)
          if target.bytesize > Tally::LONGEST || target.start_with?("/assets/", "/packs/", "/cable")
            return @tally.count(verb, target, nil)
          end

          requests = (@waiting[writer] ||= [])
          requests << [verb, target]
          requests.shift&.then { |oldest| @tally.count(oldest[0], oldest[1], nil) } if requests.size > DEPTH
          give_up if @waiting.size > WRITERS
        end

        # The status goes to the latest request. Were it the earliest, one that never
        # completes would shift every status after it.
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
            index = @waiting.fetch(writer).rindex { |_, target| target.partition("?").first == path }
            return settle(writer, index, 404) if index
          end
        end

        #: (String, Integer, Integer) -> void
        def settle(writer, index, status)
          requests = @waiting.fetch(writer)
          requests.delete_at(index)&.then { |verb, target| @tally.count(verb, target, status) }
          @waiting.delete(writer) if requests.empty?
        end

        #: () -> void
        def give_up = @waiting.shift&.last&.each { |verb, target| @tally.count(verb, target, nil) }
      end
    end
  end
end
