# frozen_string_literal: true

module Paceline
  module Plan
    # The plan of `paceline startup`: a round is one cold and one warm boot of each
    # variant, and the scenario is the one request that ends a boot.
    class Startup < Experiment
      METRICS = %w[startup_s cold_startup_s mean_ms memory_mb].freeze #: Array[String]
      SETTINGS = %w[rounds budget margin confidence seed metric timeout].freeze #: Array[String]

      # A round ends after its boots. Stored runs have this `round_time`, and `resume` and `merge`
      # refuse a run that has another.
      FIXED = {"warmup" => "0", "round_time" => "1ms"}.freeze #: Hash[String, String]

      # Nobody is signed in yet, so a redirect or a 401 also shows that the app is up.
      GOOD_STATUSES = [200, 204, 301, 302, 303, 307, 308, 401].freeze #: Array[Integer]

      #: () -> Array[Metric]
      def metrics = METRICS.map { |name| Metric.fetch(name) }

      private

      # The config file's `users` and `rate` are for other commands.
      #
      #: (flags, Hash[String, Node]) -> Settings
      def read_settings(flags, keys)
        given = {"metric" => "startup_s"}.merge(flags).merge(FIXED)
        Settings.read(given, keys.slice(*SETTINGS))
      end

      #: (flags, Hash[String, Node]) -> Scenario::Script
      def read_scenario(flags, keys)
        paths = Array(flags["path"]) #: Array[String]
        if paths.size > 1
          raise InputError.new("A boot ends with the first answer of one page.", code: :bad_usage,
            remedy: "Give --path once.")
        end

        plain = ScenarioReader.new(nil, secrets).script(paths)
        action = plain.actions.fetch(0)
        step = Scenario::Step.new(verb: "get", target: action.steps.fetch(0).target, endpoint: 0,
          expectation: Scenario::Expectation.new(statuses: GOOD_STATUSES))
        Scenario::Script.new(sign_in: nil, data: {}, endpoints: plain.endpoints,
          actions: [Scenario::Action.new(name: action.name, weight: 1.0, steps: [step])])
      end
    end
  end
end
