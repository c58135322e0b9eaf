# frozen_string_literal: true

module Paceline
  module Audit
    # Audits an app. A slice walks every action a few times, whatever its weight.
    # After each request, it asks the probe what the checks found.
    class Auditor < Experiment::Instrument #[Subjects::App]
      WALKS = 3
      OLDEST_RAILS = "6.1"
      NO_COPY = "With `copies: read_only` there is no copy to run EXPLAIN on, " \
        "so missing indexes were not looked for."

      # @rbs @actions: Array[Scenario::Action]
      # @rbs @tally: Tally
      # @rbs @secrets: Secrets
      # @rbs @notes: Array[[String, String]]

      #: (Subjects::App, Scenario::Script, Secrets) -> void
      def initialize(app, scenario, secrets)
        super(app)
        @secrets = secrets
        @actions = scenario.actions
        @tally = Tally.new(user(scenario.sign_in))
        @notes = []
      end

      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round, &on_request)
        super
        check_rails(facts["rails"])
        # What the sign-in did belongs to no action.
        read_hits
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        samples = [] #: Array[Load::Sample]
        (1..WALKS).to_a.product(@actions).each do |walk, action|
          seed = Seed.derive(slice.seed, slice.index, walk, action.name)
          subject.walk(action, seed, phase: slice.phase) do |sample, _|
            samples << sample
            hits = read_hits
            @tally.add(sample.endpoint, hits, warm: slice.phase == :timed) if sample.ok?
          end
        end
        Load::Work.of(samples, facts: {"findings" => findings})
      end

      #: () -> Experiment::Observation
      def observe = super.tap { |seen| seen.notes += @notes }

      # No log is kept. The audit runs on apps that log at debug level, with every query's values.
      #
      #: () -> String
      def log = ""

      private

      #: () -> Array[String]
      def probe_parts = ["audit"]

      # The findings so far, each with its lines of source.
      #
      #: () -> Array[Hash[String, untyped]]
      def findings
        reader = SourceReader.new(subject.box.root, @secrets)
        @tally.findings.map do |finding|
          file, line = finding.values_at("file", "line")
          file ? finding.merge("source" => reader.around(file, line)) : finding
        end
      end

      # Placeholders stay as they are, since their values may be private.
      #
      #: (Scenario::SignIn?) -> String
      def user(sign_in)
        return "one visitor, with no `sign_in`" unless sign_in

        code = sign_in.as
        code ? "one user, signed in as `#{code}`" : "the one user that `sign_in` signed in"
      end

      #: (String?) -> void
      def check_rails(version)
        return if version && Gem::Version.new(version).release >= Gem::Version.new(OLDEST_RAILS)

        found = version ? "has Rails #{version}" : "is no Rails app"
        raise InputError.new("The audit knows Rails #{OLDEST_RAILS} and later, " \
          "and #{launch.label} #{found}.", code: :unsupported,
          remedy: "`paceline profile` shows where any app's time goes.")
      end

      # The hits since the last call.
      #
      #: () -> Array[Hit]
      def read_hits
        ask("audit").flat_map do |answer|
          answer.fetch("problems").each do |check|
            note("The check #{check} failed on a request, and may have missed something.")
          end
          note(NO_COPY) unless answer.fetch("has_copy")
          answer.fetch("hits").map { |hit| Hit.new(hit) }
        end
      end

      #: (String) -> void
      def note(message)
        @notes |= [["audit_incomplete", message]]
      end
    end
  end
end
