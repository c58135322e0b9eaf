# frozen_string_literal: true

module Paceline
  module Report
    module Formats
      # A result as one page with charts. Report::Html builds it.
      class Html < Format
        #: () -> bool
        def includes_warnings? = true

        #: () -> String
        def render = Report::Html.render(result)
      end
    end
  end
end
