# frozen_string_literal: true

module Paceline
  module Report
    # One figure of the HTML report. It is either a Vega-Lite `chart` with its data
    # inline, or the name of a `widget` in html/widgets with the `data` to draw.
    Exhibit = Struct.new(
      :title, #: String
      :caption, #: String?
      :chart, #: Hash[untyped, untyped]?
      :widget, #: String?
      :data, #: untyped
      keyword_init: true
    )
  end
end
