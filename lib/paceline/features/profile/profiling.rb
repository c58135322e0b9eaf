# frozen_string_literal: true

module Paceline
  module Profile
    # A run that profiles an app's requests, its boot or a command.
    class Profiling
      # @rbs @plan: Plan::Experiment
      # @rbs @options: Options
      # @rbs @endpoints: Array[Integer]?

      # With `endpoint`, the result shows only the endpoints that have it in their name.
      #
      #: (Plan::Experiment, Options, ?endpoint: String?) -> void
      def initialize(plan, options, endpoint: nil)
        @plan = plan
        @options = options
        @endpoints = endpoint && find_endpoints(endpoint)
        # This raises early if perf is missing.
        Perf.program if options.native?
      end

      # The profiler depends on the app's Ruby, so it is chosen once the workshop has the subjects.
      #
      #: (Session) -> void
      def run(session)
        Subjects::Workshop.check(@plan)
        session.begin_experiment("profile", stored(@options))
        subjects = subjects(session)
        profiler = Profiler.new(session.workshop, subjects, @options)
        session.writer.amend_plan(stored(profiler.options))
        session.prepare { subjects.each(&:prepare) }
        samplers = subjects.map { |subject| profiler.sampler(subject, session.writer.dir) }
        policy = Experiment::FixedRounds.new(@plan.settings.rounds || 1)
        session.measure(policy, subjects: samplers, kind: :diagnostic)
        Exports.write(Result.new(Run::Folder.new(session.writer.dir)))
      end

      private

      #: (Options) -> Run::Record::json
      def stored(options) = {"profile" => options.to_h.merge("endpoints" => @endpoints)}

      #: (Session) -> Array[Experiment::Subject]
      def subjects(session)
        return session.workshop.subjects unless @options.scope == "boot"

        session.apps.map { |app| Boot.new(app, @plan.scenario.actions.fetch(0)) }
      end

      #: (String) -> Array[Integer]
      def find_endpoints(text)
        if @options.scope != "requests" || @options.native?
          raise InputError.new("--endpoint picks among a scenario's requests, which --boot, " \
            "--native and a command do not tell apart.", code: :bad_usage, flag: "--endpoint",
            remedy: "Use --path.")
        end

        names = @plan.scenario.endpoints
        all = @plan.scenario.actions.flat_map(&:steps)
        steps = all.map(&:endpoint).uniq
        exact = steps.select { |index| names.fetch(index).casecmp?(text) }
        return exact if exact.any?

        found = all.flat_map(&:endpoints).uniq.select do |index|
          names.fetch(index).downcase.include?(text.downcase)
        end
        return found if found.any?

        raise InputError.new("No endpoint has `#{text}` in its name.", code: :bad_value,
          remedy: "Choose from: #{names.values_at(*steps).join("; ")}.")
      end
    end
  end
end
