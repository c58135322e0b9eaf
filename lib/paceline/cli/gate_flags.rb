# frozen_string_literal: true

module Paceline
  module CLI
    # The flags that make a gate of a command that measures.
    module GateFlags
      NAMES = %w[fail_if_slower gate strict].freeze #: Array[String]

      class << self
        #: (singleton(Thor)) -> void
        def declare(thor)
          thor.option :fail_if_slower, banner: "3%",
            desc: "Exit 1 if the interval shows a slowdown beyond this, or beyond `budgets:`"
          thor.option :gate, type: :boolean,
            desc: "The same, with only the limits of `budgets:` in paceline.yml"
          thor.option :strict, type: :boolean, desc: "Exit 1 also if the gate is undecided"
        end

        # Nil unless a flag asks for a gate.
        #
        #: (Hash[String, untyped], Plan::Experiment, Experiment::Progress) -> Ci::GateRules?
        def read(flags, plan, progress)
          if NAMES.none? { |name| flags[name] }
            unchecked = "`budgets:` is not checked in this run. Add --gate for that."
            progress.say(unchecked) if plan.keys["budgets"]
            return
          end
          return rules(flags, plan) if plan.variants.size > 1

          raise InputError.new("A gate needs something to compare with.", code: :bad_usage,
            remedy: "Give two variants, as in --vary ref=main,HEAD.")
        end

        #: (Hash[String, untyped], Plan::Experiment, ?default: String?) -> Ci::GateRules
        def rules(flags, plan, default: nil)
          Ci::GateRules.new(plan, limit: flags["fail_if_slower"], default: default,
            strict: !!flags["strict"], config_given: !!flags["config"],
            paths_given: Plan::CallFlags::WORK.any? { |flag| flags[flag] })
        end
      end
    end
  end
end
