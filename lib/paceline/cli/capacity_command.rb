# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline capacity`: a round of steady load for each step of a ladder.
    class CapacityCommand < Command
      SITE_FLAGS = %w[header keep_alive insecure writes].freeze #: Array[String]
      APP_FLAGS = %w[vary variant set].freeze #: Array[String]

      #: () -> Symbol
      def self.group = :measure

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "capacity [URL | APP]", "Find the highest load that holds"
        thor.long_desc <<~TEXT, wrap: false
          Doubles the load until the target is missed, then narrows it down.

            paceline capacity http://127.0.0.1:3000/posts --slo p99=300ms
            paceline capacity --vary workers=1,2 --rate 10..400 --slo p95=200ms
        TEXT
        thor.option :slo, repeatable: true, banner: "p99=300ms",
          desc: "The target: pNN, mean, max, errors (default errors=1%)"
        thor.option :users, banner: "1..1024|A,B,C",
          desc: "A ladder of users: a range to search, or the steps"
        thor.option :rate, banner: "A..B|A,B,C",
          desc: "A ladder of arrivals a second, in place of --users"
        Flags.settings(thor, %w[warmup seed timeout duration think slow_clients processes])
        Flags.variants(thor)
        Flags.app(thor)
        Flags.site(thor)
        Flags.output(thor)
      end

      #: () -> void
      def run
        ladder = Capacity::Ladder.read(users: flags["users"], rate: flags["rate"])
        slo = Capacity::Slo.read(Array(flags["slo"]))
        Load::Jit.enable(restart: url?)
        plan = read_plan(flags.merge(ladder.unit => ladder.first.to_s))
        result = in_session(plan) { |session| Capacity::Search.new(session, ladder, slo).run }
        Capacity::Search.check(result) if result.is_a?(Report::LoadResult)
      end

      private

      #: () -> bool
      def url? = Plan::Site.url?(argument)

      #: (Hash[String, untyped]) -> Plan::Experiment
      def read_plan(given)
        check_flags
        return Plan::Experiment.new(argument, given) unless url?

        plan = Plan::SiteExperiment.new(argument, given)
        SiteCheck.new(flags, progress).run(plan)
        plan
      end

      #: () -> void
      def check_flags
        stray = ((url? ? APP_FLAGS : SITE_FLAGS) & flags.keys).first or return
        subject = url? ? "an app, not a URL" : "a URL, not an app"
        raise InputError.new("#{Flags.switch(stray)} goes with #{subject}.", code: :bad_usage,
          flag: Flags.switch(stray), remedy: "Leave it out.")
      end
    end
  end
end
