# frozen_string_literal: true

module Paceline
  module Report
    # A result as one file that works offline.
    module Html
      # @rbs!
      #   type block = Exhibit | Table | Markup
      #   type spec = Hash[untyped, untyped]

      #: (Result) -> String
      def self.render(result) = Document.new(Page.new(result)).to_s
    end
  end
end
