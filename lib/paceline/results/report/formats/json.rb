# frozen_string_literal: true

require "json"

module Paceline
  module Report
    module Formats
      # A result for programs. docs/output.md lists its keys.
      class Json < Format
        #: () -> bool
        def includes_warnings? = true

        #: () -> String
        def render = "#{JSON.pretty_generate(result.to_h)}\n"
      end
    end
  end
end
