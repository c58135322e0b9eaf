# frozen_string_literal: true

module Paceline
  module Fleet
    # Makes the command that a node runs. It holds no secret, as all who may read a job can read it.
    module Order
      # What these ask for is done where the run was started.
      LOCAL = %w[fail_if_slower gate strict explain explain_rounds].freeze #: Array[String]
      SUBJECT = %w[config path command build extract higher_is_better].freeze #: Array[String]
      PERCENTS = %w[margin confidence allow_errors].freeze #: Array[String]
      TIMES = %w[budget round_time timeout].freeze #: Array[String]

      class << self
        # The command as it was typed.
        #
        #: (Hash[String, untyped], Plan::Experiment) -> Run::Invocation
        def typed(flags, plan)
          typed = Run::Invocation.from(flags.fetch("invocation"))
          typed.with([*LOCAL, *Flags::CLUSTER].to_h { |name| [name, nil] }.merge("seed" => plan.settings.seed.to_s))
        end

        # A comparison of variants that a search has come up with.
        #
        #: (Hash[String, untyped], Plan::Experiment, Array[Plan::Variant], Plan::Settings) -> Run::Invocation
        def comparison(flags, plan, variants, settings)
          knobs = variants.map { |variant| variant.knobs.map { |knob| "#{knob.name}=#{knob.value}" } }
          named = knobs.each_with_index.map { |own, place| ["v#{place + 1}", *(own.join(",") if own.any?)].join(":") }
          name = (variants.size > 1) ? "compare" : "bench"
          chosen = (name == "bench" && !flags["startup"]) ? {"set" => knobs.fetch(0)} : {"variant" => named}
          words = settings_flags(settings).reject { |flag, _| flag == "warmup" && !plan.app? }
          Run::Invocation.new(flags["startup"] ? "startup" : name, dir(plan), flags.slice(*SUBJECT).merge(words, chosen), Dir.pwd)
        end

        #: (untyped) -> String
        def dir(plan) = plan.app? ? plan.app.dir : plan.dir

        private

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
