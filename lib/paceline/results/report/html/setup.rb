# frozen_string_literal: true

module Paceline
  module Report
    module Html
      # What was really running, on which host, and how to run it again.
      class Setup < Topic
        HOST = %w[system cpu cores memory_mb load_average ruby].freeze #: Array[String]
        SECONDS = %w[budget round_time timeout].freeze #: Array[String]
        SHARES = %w[margin confidence allow_errors].freeze #: Array[String]

        #: () -> String
        def title = "What ran"

        #: () -> Array[block]
        def blocks
          observed = result.observed.map { |line| tag("p", line, class: "observed") }
          columns = [
            facts("Settings", settings), facts("What was measured", subject),
            facts("Host", flatten(host.slice(*HOST))), facts("Run", about)
          ]
          cards = tag("div", columns, class: "columns")
          [*observed, *probed, cards, *scenario, *more_of_host, *repeat]
        end

        private

        #: () -> Array[Markup]
        def probed
          seen = drawn.map { |variant| flatten(total(variant).observed.to_h) }
          keys = seen.flat_map(&:keys).uniq
          return [] if keys.empty?

          rows = keys.map { |key| [key, *seen.map { |facts| facts.fetch(key, "-") }] }
          same, different = rows.partition { |row| row.drop(1).uniq.size == 1 }
          tables = [
            Table.new(["what differs", *drawn_names], different),
            Table.new(["in all variants", "value"], same.map { |row| row.first(2) })
          ]
          [folded("All that was observed", tables.reject(&:empty?))]
        end

        # Turns nested keys into keys with dots.
        #
        #: (Hash[String, untyped]) -> Hash[String, String]
        def flatten(values)
          pairs = values.compact.flat_map do |key, value|
            next [[key, Array(value).join(", ")]] unless value.is_a?(Hash)

            flatten(value).map { |inner, text| ["#{key}.#{inner}", text] }
          end
          pairs.to_h
        end

        # Measurements from elsewhere were not made on the host that read them.
        #
        #: () -> Hash[String, untyped]
        def host = run.series? ? {} : run.host.to_h.except("proc")

        #: () -> Array[Markup]
        def more_of_host
          rows = flatten(host.except(*HOST)).map { |key, text| [label(key), text] }
          rows.empty? ? [] : [folded("More about the host", [Table.new(%w[fact value], rows)])]
        end

        #: () -> Hash[String, String]
        def about
          written = {"started_at" => run.head.started_at, "paceline" => run.head.version}
          flatten(written.merge("folder" => run.dir))
        end

        # Only the settings of the verdict apply to measurements from elsewhere.
        #
        #: () -> Hash[String, String]
        def settings
          all = run.settings.to_h.compact
          all = all.slice("metric", "margin", "confidence") if run.series?
          flatten(all.to_h { |key, value| [key, with_unit(key, value)] })
        end

        #: (String, untyped) -> untyped
        def with_unit(key, value)
          return format("%g s", value) if SECONDS.include?(key)

          SHARES.include?(key) ? Figures.share(value) : value
        end

        #: () -> Hash[String, String]
        def subject = flatten(run.plan.subject).reject { |_, text| text.empty? }

        #: () -> Array[Table]
        def scenario
          actions = run.plan.actions
          sum = actions.sum(0.0, &:weight) #: Float
          rows = actions.map do |action|
            steps = action.endpoints.map { |index| run.endpoints.fetch(index) }
            steps.map! { |step| step.delete_prefix("#{action.name}: ") }
            weight = Cell::Number.new(action.weight, :exact)
            [action.name, weight, Cell::Share.new(action.weight / sum), steps.join("\n")]
          end
          rows.empty? ? [] : [Table.new(%w[action weight share steps], rows, title: "Scenario")]
        end

        #: (String, Hash[String, String]) -> Markup?
        def facts(title, values)
          entries = values.map { |key, text| [tag("dt", label(key)), tag("dd", text)] }
          tag("div", tag("h3", title), tag("dl", entries)) if entries.any?
        end

        #: (String) -> String
        def label(key) = key.sub(/_mb\z/, " (MB)").tr("_", " ")

        #: () -> Array[Markup]
        def repeat
          command = run.head.repeat
          command ? listing("To run it again", command) : []
        end
      end
    end
  end
end
