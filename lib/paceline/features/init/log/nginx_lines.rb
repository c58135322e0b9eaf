# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Reads an access log in the common or the combined format.
      class NginxLines < Lines
        REQUEST = %r{"([A-Z-]{3,20}) ([^"]+) HTTP/[\d.]+"\s+"?(\d{3})}n

        #: (String) -> bool
        def self.match?(line) = line.match?(REQUEST)

        #: () -> String
        def kind = "an access log"

        # nginx writes a byte that is not printable as \xHH.
        #
        #: (String) -> void
        def read(line)
          match = REQUEST.match(line) or return
          target = match[2].to_s
          target = target.gsub("\\x", "%") if target.include?("\\x")
          @tally.count(match[1].to_s, target, match[3].to_i)
        end
      end
    end
  end
end
