# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # One result: the answer, and then each topic that the run has data for.
      class Page
        TOPICS = [
          Remedies, Findings, Matrix, LoadCurve, Details, Distributions, Rounds, Warmup, Resources,
          Setup
        ].freeze #: Array[singleton(Topic)]

        # @rbs @result: Result
        # @rbs @summary: Array[block]
        # @rbs @topics: Hash[String, Array[block]]

        #: (Result) -> void
        def initialize(result)
          @result = result
          @summary = Summary.new(result).blocks
          topics = TOPICS.map { |kind| kind.new(result) }
          @topics = topics.to_h { |topic| [topic.title, topic.blocks] }
          @topics.select! { |_, blocks| blocks.any? }
        end

        #: () -> String
        def title = "paceline #{@result.run.command}: #{@result.sentences.first}"

        #: () -> Array[Exhibit]
        def exhibits = [@summary, *@topics.values].flatten(1).grep(Exhibit)

        #: () -> Markup
        def to_markup
          summary = Markup.tag("section", render(@summary), class: "summary")
          links = @topics.keys.map { |title| Markup.tag("a", title, href: "##{anchor(title)}") }
          sections = @topics.map do |title, blocks|
            Markup.tag("section", Markup.tag("h2", title), render(blocks), id: anchor(title))
          end
          Markup.tag("article", header, summary, Markup.tag("nav", links), sections)
        end

        private

        #: (String) -> String
        def anchor(title)
          "#{File.basename(@result.run.dir)}-#{title}".downcase.gsub(/[^a-z0-9]+/, "-")
        end

        #: () -> Markup
        def header
          head = @result.run.head
          app_dir = head.plan.app_dir
          started = head.started_at&.sub(/T(\d+:\d+).*/, ' \1')
          facts = [head.command, app_dir && File.basename(app_dir), started, @result.extent]
          spans = facts.compact.map { |fact| Markup.tag("span", fact) }
          Markup.tag("header", Markup.tag("strong", "Paceline"), spans)
        end

        # Figures that follow each other share rows.
        #
        #: (Array[block]) -> Array[Markup::content]
        def render(blocks)
          blocks.chunk { |block| block.is_a?(Exhibit) }.map do |figures, same|
            parts = same.map { |block| markup(block) }
            figures ? Markup.tag("div", parts, class: "figures") : parts
          end
        end

        #: (block) -> Markup
        def markup(block)
          case block
          when Exhibit then Figure.new(block).to_markup
          when Markup then block
          else SortableTable.new(block).to_markup
          end
        end
      end
    end
  end
end
