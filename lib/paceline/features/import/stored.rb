# frozen_string_literal: true

module Paceline
  module Import
    # The key "import" of run.json, as CohortFigures wrote it.
    class Stored < Run::Record
      # The pooled figures of one cohort.
      class Cohort < Run::Record
        def files = required("files") #: Array[String]
        def ruby = required("ruby") #: String
        def requests = required("requests") #: Integer
        def errors = required("errors") #: Integer
        def request_mean_ms = raw("request_mean_ms") #: Float?

        # The statistics of one quantity, such as "request_ms". Empty if it was not measured.
        #
        #: (String) -> Hash[String, Float]
        def figures(quantity) = raw(quantity).to_h
      end

      def tool = raw("tool") #: String

      #: (String) -> Cohort
      def cohort(name) = Cohort.new(required("cohorts").fetch(name))
    end
  end
end
