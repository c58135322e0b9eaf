# frozen_string_literal: true

require "json"

module Paceline
  module Init
    module Log
      # Reads Lograge's lines, as key=value or as JSON. They may follow a logger's
      # prefix or be cut short, so the three fields are picked out, not parsed.
      class LogrageLines < Lines
        VERB = /(?:(?<![\w.])method=|"(?:request_)?method"\s*:\s*)"?([A-Z-]{3,20})\b/n
        START = %r{\\?/|(?i:https?):|\*}n
        PATH = /(?:(?<![\w.])path=|"(?:path|request_uri)"\s*:\s*)
          (?:"(#{START}(?:[^"\\]|\\.)*+)"|(#{START}\S*))/xn
        STATUS = /(?:(?<![\w.])status=|"status"\s*:\s*)"?(\d{1,3})\b/n

        #: (String) -> bool
        def self.match?(line) = line.match?(VERB) && line.match?(PATH)

        #: () -> String
        def kind = "a Lograge log"

        #: (String) -> void
        def read(line)
          verb = line[VERB, 1] or return
          path = PATH.match(line) or return
          @tally.count(verb, path[2] || unquote(path[1].to_s), line[STATUS, 1]&.to_i)
        end

        private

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
