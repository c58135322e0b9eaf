# frozen_string_literal: true

module Paceline
  module Fix
    # The key "fix" of run.json, as Log writes it.
    class Stored < Run::Record
      # A change with its interval: of one endpoint, or of the whole scenario if it has none.
      class Figure < Run::Record
        def endpoint = raw("endpoint") #: String?
        def metric = Metric.fetch(required("metric")) #: Metric
        def change = required("change").to_f #: Float
        def outcome = required("outcome").to_sym #: Symbol
        def timed? = !raw("change").nil? #: bool

        # For one request, before and after.
        def queries = raw("queries").to_h.values_at("before", "after").compact #: Array[Numeric]

        #: () -> Cell::Interval?
        def interval
          Cell::Interval.new(raw("low").to_f, raw("high").to_f) if raw("low") && raw("high")
        end
      end

      # One patch, or all together.
      class Entry < Figure
        def title = required("title") #: String
        def endpoints = Figure.list(raw("endpoints")) #: Array[Figure]
        def rounds = raw("rounds").to_i #: Integer
        def confirmed? = !!raw("confirmed") #: bool
        def files = raw("files").to_a #: Array[String]

        # The titles of the patches whose gain the fresh rounds have not shown.
        def unconfirmed = raw("unconfirmed").to_a #: Array[String]

        # Paths from the run folder. A patch that may hold a secret has its own absolute path.
        def patch = raw("patch") #: String?
        def run = raw("run") #: String?

        # What the scenario did not cover.
        def notes = raw("notes").to_a #: Array[String]

        # Why it was rejected, and a few lines that show a changed page.
        def reason = required("reason") #: String
        def diff = raw("diff").to_a #: Array[String]

        # True if nothing speaks against it, but the time was too short to prove it.
        def open? = %w[undecided untried].include?(raw("cause")) #: bool
        def status = open? ? "Not proven" : "Rejected" #: String
        def sentence = "#{status}: #{title}. #{reason}" #: String
      end

      # A finding without a patch.
      class Advice < Run::Record
        def code = required("code") #: String
        def place = raw("place") #: String?
        def message = required("message") #: String
        def reason = required("reason") #: String
      end

      def fixes = Entry.list(raw("fixes")) #: Array[Entry]
      def rejected = Entry.list(raw("rejected")) #: Array[Entry]
      def combined = Entry.optional(raw("combined")) #: Entry?
      def advice = Advice.list(raw("advice")) #: Array[Advice]
      def applied? = !!raw("applied") #: bool
    end
  end
end
