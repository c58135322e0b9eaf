# frozen_string_literal: true

module Paceline
  module Audit
    # An app under audit. A slice walks every action a few times, whatever its
    # weight, and the probe is asked after each request what its checks found.
    class Subject
      WALKS = 3
      OLDEST_RAILS = "6.1"
      NO_TRIALS = "With `copies: read_only` there is no copy to run EXPLAIN on, so missing indexes were not looked for."

      # @rbs @app: Subjects::App
      # @rbs @actions: Array[Scenario::Action]
      # @rbs @tally: Tally
      # @rbs @notes: Array[[String, String]]

      #: (Subjects::App, Scenario::Script) -> void
      def initialize(app, scenario)
        @app = app
        @actions = scenario.actions
        @tally = Tally.new(user(scenario.sign_in))
        @notes = []
        app.launch.probe["parts"] = [*app.launch.probe["parts"], "audit"]
      end

      #: () -> String
      def name = @app.name

      #: () -> void
      def prepare = @app.prepare

      #: (Experiment::Round::Key) { (Load::Sample, untyped) -> void } -> void
      def start(round, &seen)
        @app.start(round, &seen)
        check_rails(@app.facts["rails"])
        # What the sign-in did belongs to no action.
        ask
      end

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        samples = [] #: Array[Load::Sample]
        (1..WALKS).to_a.product(@actions).each do |walk, action|
          @app.walk(action, Seed.derive(slice.seed, slice.index, walk, action.name)) do |sample, _|
            sample.phase = slice.phase
            samples << sample
            hits = ask
            @tally.add(sample.endpoint, hits, warm: slice.phase == :timed) if sample.ok?
          end
        end
        Load::Work.new(samples, seconds: samples.sum(0.0, &:seconds), done: samples.count(&:ok?).to_f,
          facts: {"findings" => @tally.findings})
      end

      #: (Float) -> Float
      def settle(quiet) = @app.settle(quiet)

      #: () -> Experiment::Observation
      def observe = @app.observe.tap { |seen| seen.notes += @notes }

      #: () -> Float
      def cpu_seconds = @app.cpu_seconds

      #: () -> Array[Integer]
      def pids = @app.pids

      # None is kept: at the debug level, which the audit looks for, it holds every query's values.
      #
      #: () -> String
      def log = ""

      #: () -> void
      def stop = @app.stop

      private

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

        raise InputError, "The audit knows Rails #{OLDEST_RAILS} and later, and #{@app.launch.label} " \
          "#{version ? "has Rails #{version}" : "is no Rails app"}. `paceline profile` shows where any app's time goes."
      end

      #: () -> Array[Tally::hit]
      def ask
        @app.ask("audit").flat_map do |answer|
          gaps = answer.fetch("problems").map { |check| "The check #{check} failed on a request, and may have missed something." }
          gaps << NO_TRIALS unless answer.fetch("trials")
          @notes |= gaps.map { |message| ["audit_incomplete", message] }
          answer.fetch("hits")
        end
      end
    end
  end
end
