# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline fix`: patches for the audit's findings, each proven on a copy.
    class FixCommand < Command
      SETTINGS = %w[
        users rate warmup round_time margin confidence seed at_once timeout allow_errors pairing
      ].freeze #: Array[String]

      #: () -> Symbol
      def self.group = :diagnose

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "fix [APP]", "Write patches for Rails pitfalls, and prove that they are faster"
        thor.long_desc <<~TEXT, wrap: false
          Audits the app, patches a copy for each cause, and keeps the patches that give
          the same responses and writes, and are faster. Without --apply, your checkout
          stays as it is.

            paceline fix
            paceline fix --apply --budget 10m
            paceline fix --patch faster.patch
        TEXT
        thor.option :patch, repeatable: true, banner: "FILE",
          desc: "Prove this patch, in place of Paceline's own; repeatable"
        thor.option :tuned, banner: "RUN",
          desc: "Also write what this run of `tune` recommends into the app's config files"
        thor.option :apply, type: :boolean, desc: "Make the confirmed patches in the checkout"
        thor.option :budget, banner: "15m", desc: "Time for the whole command"
        thor.option :rounds, banner: "N",
          desc: "Time, and then confirm, in exactly N rounds (default: until decided)"
        Flags.app(thor)
        Flags.settings(thor, SETTINGS)
        Flags.output(thor)
      end

      #: () -> void
      def run
        refuse_a_file
        plan = Plan::Experiment.new(argument, flags, single: true)
        fixing = Fix::Fixing.new(plan, patches: Array(flags["patch"]), tuned: tuned,
          apply: !!flags["apply"])
        in_session(plan) { |session| fixing.run(session) }
      end

      private

      #: () -> void
      def refuse_a_file
        return unless File.file?(argument.to_s)

        raise InputError.new("#{argument} is a file, and not an app's folder.", code: :bad_usage,
          file: argument, remedy: "To prove a patch, give it with --patch.")
      end

      #: () -> Hash[String, String]
      def tuned
        name = flags["tuned"] or return {}
        result = Report::Result.of(Run::Folder.new(Run::Collection.new.find(name)))
        return result.search.knobs if result.is_a?(Tune::Result) && result.advice.change?

        raise InputError.new("#{name} is no run of `tune` that recommends a change.",
          code: :bad_run, flag: "--tuned")
      end
    end
  end
end
