# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # Explains the words of a verdict, on a page that has one.
      class Glossary < Topic
        #: () -> Array[block]
        def blocks
          return [] unless primary.any? || result.tables.any? { |table| verdicts?(table) }

          entries = terms.map { |term, meaning| tag("div", tag("dt", term), tag("dd", meaning)) }
          [tag("aside", tag("h3", "How to read this"), tag("dl", entries), class: "glossary")]
        end

        private

        #: (Table) -> bool
        def verdicts?(table) = table.rows.flatten(1).any?(Cell::Interval)

        #: () -> String
        def narrower
          return "More values narrow the interval." if run.series?

          "More rounds narrow the interval. A round is a fresh start of each variant."
        end

        #: () -> Hash[String, String]
        def terms
          confidence = Figures.share(run.settings.confidence)
          {
            "#{confidence} interval" => "The range in which the true change lies. " \
              "In at least #{confidence} of runs, such a range holds it.",
            "better, worse" => "Proven: the whole interval is on one side of zero.",
            "same" => "Proven: the whole interval is within " \
              "#{Figures.share(run.settings.margin)} of zero.",
            "undecided" => "Not proven either way, which does not mean \"no change\". #{narrower}"
          }
        end
      end
    end
  end
end
