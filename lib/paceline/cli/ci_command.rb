# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline ci`: the gate between a checkout and its merge base, with reports for the job.
    class CiCommand < CompareCommand
      LIMIT = "3%"
      BY_SIDE = {
        "base" => "The base fails the head's scenario, so nothing can be compared. If the head adds that page or command, " \
          "merge it first and add it to the scenario afterwards.",
        "head" => "The head fails, so nothing can be compared."
      }.freeze #: Hash[String, String]

      # @rbs @service: Ci::Service
      # @rbs @publisher: Ci::Publisher
      # @rbs @outcome: Ci::Outcome?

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
        thor.option :base, banner: "REF", desc: "The target branch (default: the pull request's, or the default branch)"
        Gating.declare(thor)
        thor.option :reports, banner: "DIR", desc: "Also put the three reports into this folder"
        thor.option :comment, type: :boolean, desc: "Keep one comment on the pull request up to date"
        thor.option :label, banner: "NAME", desc: "Tells this comment from others of the same job, as in a matrix"
        thor.option :notify, enum: %w[failure always], default: "failure", desc: "When the webhook is called"
        thor.option :explain, type: :boolean, default: true, desc: "Profile both sides if the gate fails"
        thor.option :explain_rounds, banner: "N", desc: "Explain in exactly N rounds"
        Flags.command(thor)
        Flags.extract(thor)
        Flags.experiment(thor)
      end

      #: (String?, Hash[String, untyped]) -> void
      def initialize(app, flags)
        @service = Ci::Service.detect(ENV.to_h)
        @publisher = Ci::Publisher.new(@service, flags, ENV.to_h)
        super(app, flags.merge("variant" => sides(app, flags)))
        @publisher.conceal(@plan.secrets)
      rescue Error => error
        give_up(error)
      end

      #: () -> void
      def run
        super
      rescue Error => error
        give_up(error) unless @outcome
        raise error.exception(@outcome&.error || error.message)
      end

      private

      #: () -> String
      def name = "ci"

      #: () -> Ci::GateRules
      def read_rules = Ci::GateRules.new(@plan, @flags, default: LIMIT)

      #: (Report::Result) -> bool
      def explain?(result) = @flags["explain"] && !!Ci::GateSection.of(result)&.those(:exceeded)&.any?

      #: (String?, Hash[String, untyped]) -> Array[String]
      def sides(app, flags)
        dir = File.expand_path(app || ".")
        raise InputError, "There is no folder #{dir}. Name the app's folder, and the branch with --base." unless File.directory?(dir)

        progress = Experiment::Progress.new($stderr)
        repository = Sandbox::Repository.new(dir)
        paths = Ci::CommandPaths.new(repository, ENV.to_h)
        flags.slice("command", "build").each { |flag, text| paths.check("--#{flag}", text) }
        base = Ci::Base.new(repository, progress)
        commit, role = base.find(flags["base"], @service)
        progress.say(Figures.printable("The base is #{commit[0, 10]}, #{role}."))
        ["base:ref=#{commit}", "head:ref=#{(flags["command"] && !base.changed?) ? "HEAD" : "."}"]
      end

      # Notifications go first, so that one that fails is among the warnings of every output.
      #
      #: (Hash[String, untyped], ?always: bool) -> void
      def finish(ending, always: true)
        writer = @writer or return
        writer.amend("ending" => ending)
        error = complaint(ending)
        stored = Report::Result.of(Run::Folder.new(writer.dir))
        failures = (ending["status"] == "interrupted") ? [] : @publisher.notify(stored, error) #: Array[String]
        writer.note(failures.map { |text| ["not_notified", text] })
        super
        outcome = @outcome = @publisher.outcome(@result, error)
        tell(failures + @publisher.file(outcome, writer.dir))
      end

      #: (Hash[String, untyped]) -> String?
      def complaint(ending)
        message = ending["message"] or return
        [message, BY_SIDE[ending["variant"]]].compact.join("\n")
      end

      # A job that could not measure says so wherever an earlier one may have said that all is well.
      #
      #: (Error) -> bot
      def give_up(error)
        tell(@publisher.notify(nil, error.message) + @publisher.file(@publisher.outcome(nil, error.message), nil))
        raise error.exception(@publisher.scrub(error.message))
      end

      #: (Array[String]) -> void
      def tell(failures) = failures.each { |text| $stderr.write("paceline: #{text}\n") }
    end
  end
end
