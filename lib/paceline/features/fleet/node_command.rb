# frozen_string_literal: true

module Paceline
  module Fleet
    # Makes the command that a node runs.
    module NodeCommand
      # These flags are handled by the machine that started the run.
      LOCAL = %w[fail_if_slower gate strict explain explain_rounds].freeze #: Array[String]
      CLUSTER = %w[on source nodes node_command].freeze #: Array[String]
      SUBJECT = %w[config path command build extract higher_is_better].freeze #: Array[String]
      PERCENTS = %w[margin confidence allow_errors].freeze #: Array[String]
      TIMES = %w[budget round_time timeout].freeze #: Array[String]

      class << self
        # The command as it was typed.
        #
        #: (Run::Invocation, Plan::Experiment) -> Run::Invocation
        def typed(invocation, plan)
          removed = (LOCAL + CLUSTER).to_h { |name| [name, nil] }
          invocation.with(removed).with("seed" => plan.settings.seed.to_s)
        end

        # A comparison of variants that a search has come up with.
        #
        #: (Run::Invocation, Plan::Experiment, Array[Plan::Variant], Plan::Settings)
        #    -> Run::Invocation
        def comparison(invocation, plan, variants, settings)
          name = command(plan, variants)
          knobs = variants.map do |variant|
            variant.knobs.map { |knob| "#{knob.name}=#{knob.value}" }
          end
          chosen = (name == "bench") ? {"set" => knobs.fetch(0)} : {"variant" => numbered(knobs)}
          words = settings_flags(settings)
          words = words.except("warmup") unless plan.app?
          flags = invocation.flags.slice(*SUBJECT).merge(words, chosen)
          Run::Invocation.new(name, dir(plan), flags, Dir.pwd)
        end

        #: (Plan::Experiment) -> String
        def dir(plan) = plan.is_a?(Plan::Commands) ? plan.dir : plan.app.dir

        private

        #: (Plan::Experiment, Array[Plan::Variant]) -> String
        def command(plan, variants)
          return "startup" if plan.is_a?(Plan::Startup)

          (variants.size > 1) ? "compare" : "bench"
        end

        # A search's own names are not valid in flags, so the flags say v1, v2 and so on.
        # The node gets the real names from its assignment.
        #
        #: (Array[Array[String]]) -> Array[String]
        def numbered(knobs)
          knobs.map.with_index(1) do |own, number|
            own.empty? ? "v#{number}" : "v#{number}:#{own.join(",")}"
          end
        end

        #: (Plan::Settings) -> Hash[String, String]
        def settings_flags(settings)
          given = settings.to_h.compact.to_h do |name, value|
            next [name, format("%.6f%%", value * 100)] if PERCENTS.include?(name)

            [name, TIMES.include?(name) ? format("%.6fs", value) : value.to_s]
          end
          {"round_time" => "auto", "warmup" => "auto"}.merge(given)
        end
      end
    end
  end
end
