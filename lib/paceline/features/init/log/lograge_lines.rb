# frozen_string_literal: true

require "json"

module Paceline
  module Init
    module Log
      # Reads Lograge's lines, as key=value or as JSON. They may follow a logger's
      # prefix or be cut short, so the fields are picked out, not parsed.
      class LogrageLines < Lines
        VERB = /(?:(?<![\w.])method=|"(?:request_)?method"\s*:\s*)"?([A-Z-]{3,20})\b/n
        START = %r{\\?/|(?i:https?):|\*}n
        PATH = /(?:(?<![\w.])path=|"(?:path|request_uri)"\s*:\s*)
          (?:"(#{START}(?:[^"\\]|\\.)*+)"|(#{START}\S*))/xn
        QUERY = /"(?:query|query_string|args)"\s*:\s*"\??((?:[^"\\]|\\.)*+)"/n
        STATUS = /(?:(?<![\w.])status=|"status"\s*:\s*)"?(\d{1,3})\b/n

        #: (String) -> bool
        def self.match?(line) = line.match?(VERB) && line.match?(PATH)

        #: () -> String
        def kind = "a Lograge log"

        #: (String) -> void
        def read(line)
          verb = line[VERB, 1] or return
          path = PATH.match(line) or return
          target = with_query(encoded(path[2] || unquote(path[1].to_s)), line)
          @tally.count(verb, target, line[STATUS, 1]&.to_i)
        end

        private

        #: (String) -> String
        def encoded(path) = path

        # Some JSON logs have the query string in a field of its own.
        #
        #: (String, String) -> String
        def with_query(path, line)
          query = unquote(line[QUERY, 1].to_s)
          (path.include?("?") || !query.include?("=")) ? path : "#{path}?#{query}"
        end

        #: (String) -> String
        def unquote(text)
          text.include?("\\") ? JSON.parse("\"#{text}\"").b : text
        rescue JSON::ParserError, EncodingError
          text
        end
      end
    end
  end
end
