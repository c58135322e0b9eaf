# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline load`: one round of steady load on a server that is already running.
    class LoadCommand < Command
      #: () -> Symbol
      def self.group = :measure

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "load URL", "Put load on a running server"
        thor.long_desc <<~TEXT, wrap: false
          Sends requests for ten seconds, and prints percentiles, a histogram and errors.

            paceline load http://127.0.0.1:3000/posts --users 32
            paceline load http://127.0.0.1:3000 --config paceline.yml --rate 50 --duration 1m
        TEXT
        thor.option :config, banner: "FILE",
          desc: "A config file to take the scenario from; flags win over it"
        thor.option :path, repeatable: true, banner: "PATH",
          desc: "A path to GET, in place of the scenario's actions; repeatable"
        Flags.settings(thor, %w[users rate seed timeout allow_errors])
        Flags.settings(thor, Plan::Setting::STEADY.map(&:name))
        Flags.site(thor)
        Flags.output(thor)
      end

      #: () -> void
      def run
        Load::Jit.enable(restart: Plan::Site.url?(argument))
        plan = Plan::SiteExperiment.new(argument, flags)
        SiteCheck.new(flags, progress).run(plan)
        result = in_session(plan) { |session| Capacity::LoadTest.new(session).run }
        return unless result.is_a?(Report::LoadResult)

        Capacity::LoadTest.check(result, plan.settings.allow_errors)
      end
    end
  end
end
