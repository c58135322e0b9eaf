# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # A card for each thing to change in the app, with the lines of source.
      class Remedies < Topic
        #: () -> String
        def title = "What to fix"

        #: () -> Array[block]
        def blocks = result.remedies.map.with_index(1) { |remedy, rank| card(remedy, rank) }

        private

        #: (Remedy, Integer) -> Markup
        def card(remedy, rank)
          gain = tag("span", "gains about #{remedy.gain}", class: "gain") if remedy.gain
          heading = tag("div", tag("h3", "#{rank}. #{remedy.title}"), gain, class: "heading")
          problem = tag("p", with_code(remedy.problem))
          advice = remedy.advice
          fix = tag("p", with_code(advice), class: "advice") if advice
          facts = remedy.facts.map { |label, text| [tag("dt", label), tag("dd", text)] }
          tag("div", heading, problem, fix, source(remedy), tag("dl", facts), class: "remedy")
        end

        # Words between backticks are code.
        #
        #: (String) -> Markup::content
        def with_code(text)
          parts = text.scrub.split(/`([^`]+)`/)
          parts.each_with_index.map { |part, index| index.odd? ? tag("code", part) : part }
        end

        #: (Remedy) -> Markup?
        def source(remedy)
          return unless remedy.place

          lines = remedy.source.map do |number, text|
            tag((number == remedy.line) ? "mark" : "span", text, data_line: number.to_s)
          end
          code = tag("pre", lines) if lines.any?
          tag("div", tag("p", tag("code", remedy.place)), code, class: "source")
        end
      end
    end
  end
end
