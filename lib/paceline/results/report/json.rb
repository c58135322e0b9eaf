# frozen_string_literal: true

require "json"

module Paceline
  module Report
    # A result for programs. docs/output.md gives its keys.
    module Json
      #: (Result) -> String
      def self.render(result) = "#{JSON.pretty_generate(result.to_h)}\n"
    end
  end
end
