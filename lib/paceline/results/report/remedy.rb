# frozen_string_literal: true

module Paceline
  module Report
    # One thing to change in the app: the `problem`, the `advice` and what following it would
    # `gain`. `source` has the lines around `line`, by their numbers. `facts` are labelled details.
    Remedy = Struct.new(
      :title, #: String
      :gain, #: String?
      :problem, #: String
      :advice, #: String?
      :place, #: String?
      :line, #: Integer?
      :source, #: Hash[Integer, String]
      :facts, #: Hash[String, String]
      keyword_init: true
    )
  end
end
