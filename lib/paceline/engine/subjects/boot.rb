# frozen_string_literal: true

module Paceline
  module Subjects
    # The start-up of one variant of an app. A slice boots it twice, alone: cold,
    # with its caches gone, and then warm.
    class Boot < Experiment::Subject
      attr_reader :log #: String

      # @rbs @app: App
      # @rbs @action: Scenario::Action
      # @rbs @round: Experiment::Round::Key
      # @rbs @observation: Experiment::Observation

      # The user's own BOOTSNAP_CACHE_DIR is dropped, because a cold boot must empty the cache.
      #
      #: (App, Scenario::Action) -> void
      def initialize(app, action)
        @action = action
        @app = app
        @log = ""
        app.launch.env.delete("BOOTSNAP_CACHE_DIR")
        @observation = Experiment::Observation.new
      end

      #: () -> Plan::Variant
      def variant = @app.variant

      #: () -> Sandbox::Launch
      def launch = @app.launch

      # A round is one slice.
      #
      #: () -> bool
      def ends_round? = true

      #: () -> void
      def prepare = @app.prepare

      # Where a warm boot's time and memory go. Profiling is slow, so it gets its own boot.
      #
      #: () -> Hash[String, untyped]?
      def profile
        key = Experiment::Round::Key.new(0, 0, :diagnostic, nil)
        boot(key)
        @app.launch.probe["boot_profile"] = true
        boot(key) { return @app.facts["boot_profile"] }
        nil
      ensure
        @app.launch.probe.delete("boot_profile")
      end

      # A boot takes no load, whatever the round's settings say.
      #
      #: (Experiment::Round::Key) { (Load::Sample, Load::Exchange) -> void } -> void
      def start(round)
        @round = Experiment::Round::Key.new(round.index, round.seed, round.kind, nil)
      end

      # The sample is the warm boot's first request.
      #
      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        @app.forget_caches
        cold, = boot(@round)
        warm, sample = boot(@round)
        @observation.startup = warm
        sample.phase = slice.phase
        Load::Work.new([sample], seconds: warm, done: 1.0, facts: {"cold_startup_s" => cold})
      end

      #: () -> Experiment::Observation
      def observe = @observation

      #: () -> void
      def stop = @app.stop

      private

      # Returns the seconds from the spawn to the first good response, and that request.
      # The block runs while the app is still up.
      #
      #: (Experiment::Round::Key) ?{ () -> void } -> [Float, Load::Sample]
      def boot(round)
        samples = [] #: Array[Load::Sample]
        @app.start(round, fresh: false) { nil }
        @app.walk(@action, round.seed) { |sample, _| samples << sample }
        sample = samples.fetch(0)
        unless sample.ok?
          complaint = "#{sample.complaint}\nName a page that works with --path."
          raise FailedRequests.new(name, 1, complaint)
        end

        @observation = @app.observe
        @observation.counters = {}
        yield if block_given?
        [@observation.startup.to_f + sample.seconds, sample] #: [Float, Load::Sample]
      ensure
        @log = @app.log
        @app.stop
      end
    end
  end
end
