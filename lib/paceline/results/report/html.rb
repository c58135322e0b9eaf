# frozen_string_literal: true

module Paceline
  module Report
    # A result as one file that works offline.
    module Html
      # @rbs!
      #   type block = Exhibit | Table | Markup
      #   type spec = Hash[untyped, untyped]

      # Several results follow each other on the page.
      #
      #: (Result, *Result) -> String
      def self.render(result, *more) = Document.new([result, *more].map { |each| Page.new(each) }).to_s
    end
  end
end
