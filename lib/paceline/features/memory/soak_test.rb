# frozen_string_literal: true

module Paceline
  module Memory
    # A run that soaks an app: one long round, which ends when its memory can be judged.
    class SoakTest
      # The seconds between two progress lines.
      PROGRESS_EVERY = 10.0

      # @rbs @session: Session
      # @rbs @reported_at: Float

      #: (Session) -> void
      def initialize(session)
        @session = session
        @reported_at = -PROGRESS_EVERY
      end

      #: () -> void
      def run
        unless Host::ProcFs.available?
          raise Error.new("`paceline memory` needs Linux's /proc.", code: :unsupported,
            remedy: "Run it in a Linux container, or use `paceline watch`.")
        end

        @session.begin_experiment("memory")
        @session.prepare { soaks.each(&:prepare) }
        @session.measure(Experiment::FixedRounds.new(1), kind: :soak)
      end

      private

      #: () -> Array[Experiment::Subject]
      def soaks
        plan = @session.plan
        log = SoakLog.new({}, plan.settings.confidence) do |changed|
          @session.writer.amend("soak" => changed.to_h)
          report(changed.readings.last)
        end
        @session.apps.map { |app| SoakedApp.new(app, plan, log) }
      end

      #: (Reading?) -> void
      def report(reading)
        return if reading.nil? || reading.seconds < @reported_at + PROGRESS_EVERY

        @reported_at = reading.seconds
        megabytes = Figures.number(reading.pss / Reading::MB)
        requests = Figures.count(reading.requests.round, "request")
        @session.progress.say("Soaking: #{megabytes} MB after #{requests}")
      end
    end
  end
end
