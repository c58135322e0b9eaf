# frozen_string_literal: true

module Paceline
  module Init
    module Log
      # Reads the JSON lines of Thruster, the proxy in front of Puma in a Rails 8 container.
      class ThrusterLines < LogrageLines
        #: (String) -> bool
        def self.match?(line) = line.include?('"msg":"Request"') && super

        #: () -> String
        def kind = "a Thruster log"

        private

        # Thruster logs the path after it has decoded it.
        #
        #: (String) -> String
        def encoded(path) = path.gsub(/[%?#]/n, "%" => "%25", "?" => "%3F", "#" => "%23")
      end
    end
  end
end
