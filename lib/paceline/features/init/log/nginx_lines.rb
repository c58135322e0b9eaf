# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Reads an access log in the common or the combined format.
      class NginxLines
        REQUEST = %r{"([A-Z-]{3,20}) ([^"]+) HTTP/[\d.]+"\s+"?(\d{3})}n

        # @rbs @tally: Tally

        #: (String) -> bool
        def self.match?(line) = line.match?(REQUEST)

        #: (Tally) -> void
        def initialize(tally)
          @tally = tally
        end

        #: () -> String
        def kind = "an access log"

        # nginx writes a byte that is not printable as \xHH.
        #
        #: (String) -> void
        def read(line)
          match = REQUEST.match(line) or return
          target = match[2].to_s
          @tally.count(match[1].to_s, target.include?("\\x") ? target.gsub("\\x", "%") : target, match[3].to_i)
        end

        #: () -> Array[String]
        def finish = []
      end
    end
  end
end
