# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline ci`: the gate between a checkout and its merge base, with reports for the job.
    class CiCommand < Command
      LIMIT = "3%"

      #: () -> Symbol
      def self.group = :commits

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "ci [APP]", "Gate a branch against its merge base"
        thor.long_desc <<~TEXT, wrap: false
          Compares the checkout with its merge base, and exits 1 if it is shown to be more
          than #{LIMIT} slower, or beyond `budgets:`. It leaves summary.md, junit.xml and report.html.
          If #{Ci::Webhook::VARIABLE} is set, that gets a message in Slack's format.

            paceline ci --comment --reports tmp/paceline
            paceline ci --base main --fail-if-slower 5% --command 'ruby bench.rb'
        TEXT
        thor.option :base, banner: "REF",
          desc: "The target branch (default: the pull request's, or the default branch)"
        GateFlags.declare(thor)
        thor.option :reports, banner: "DIR", desc: "Also put the three reports into this folder"
        thor.option :comment, type: :boolean,
          desc: "Keep one comment on the pull request up to date"
        thor.option :label, banner: "NAME",
          desc: "Tells this comment from others of the same job, as in a matrix"
        thor.option :notify, enum: %w[failure always], default: "failure",
          desc: "When the webhook is called"
        thor.option :explain, type: :boolean, default: true,
          desc: "Profile both sides if the gate fails"
        thor.option :explain_rounds, banner: "N", desc: "Explain in exactly N rounds"
        Flags.command(thor)
        Flags.extract(thor)
        Flags.experiment(thor)
      end

      #: () -> void
      def run
        service = Ci::Service.detect(ENV.to_h)
        job = Ci::Job.new(publisher(service), progress)
        job.run do
          plan = read_plan(service)
          comparison = Compare::Variants.new(plan, explain: (:failed_gate if flags["explain"]),
            explain_rounds: Flags.count(flags, "explain_rounds", 1..999))
          gate = GateFlags.rules(flags, plan, default: LIMIT)
          session = new_session(plan)
          job.measure(session, comparison, gate) { print_result(session) }
        end
      end

      private

      #: (Ci::Service) -> Ci::Publisher
      def publisher(service)
        Ci::Publisher.new(service, ENV.to_h, comment: !!flags["comment"], label: flags["label"],
          always: flags["notify"] == "always", reports: flags["reports"])
      end

      #: (Ci::Service) -> Plan::Experiment
      def read_plan(service)
        sides = Ci::JobVariants.new(File.expand_path(argument || "."), service, progress)
        variants = sides.variants(target: flags["base"], command: flags["command"],
          build: flags["build"])
        Plan::AppOrCommand.read(argument, flags.merge("variant" => variants), single: false)
      end
    end
  end
end
