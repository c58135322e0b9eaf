# frozen_string_literal: true

module Paceline
  module Capacity
    # Rounds of steady load, on a server that is already running or on the variants of an app.
    class LoadTest
      ALLOW_ERRORS = "--allow-errors PCT lets a share pass."

      # @rbs @session: Session

      # Raises if more requests failed than the share that is allowed.
      #
      #: (Report::LoadResult, Float) -> void
      def self.check(result, allowed)
        total = result.totals.fetch(0)
        return if total.error_share <= allowed

        first = result.run.measurements(0).fetch(0).first_failure
        if result.futile?(total)
          raise Error.new("No action succeeded. The first failure was #{first}",
            code: :requests_failed)
        end

        requests = Figures.count(total.tally.counts[:served], "request")
        raise Error.new("#{Figures.whole(result.errors(0))} of #{requests} failed, " \
          "the first #{first}.", code: :requests_failed, remedy: ALLOW_ERRORS)
      end

      #: (Session) -> void
      def initialize(session)
        @session = session
      end

      # One round, with the plan's own load.
      #
      #: () -> void
      def run = round(1, prepare("load"), @session.plan.settings)

      # Begins the run, and returns its subjects. A server that does not answer leaves no run.
      #
      #: (String, ?Hash[String, untyped]) -> Array[Experiment::Subject]
      def prepare(command, additions = {})
        plan = @session.plan
        if plan.is_a?(Plan::SiteExperiment)
          url = Subjects::Url.new(plan)
          url.prepare
          @session.begin(command, plan.to_h.merge(additions))
          [url]
        else
          @session.begin_experiment(command, additions)
          @session.prepare
          @session.subjects
        end
      end

      # The load driver catches a signal so that it can save its samples. It is raised again here.
      #
      #: (Integer, Array[Experiment::Subject], Plan::Settings) -> void
      def round(index, subjects, settings)
        @session.progress.round = index
        folder = @session.writer.round(index)
        Experiment::Round.new(index, subjects, settings, folder, @session.progress).run
        signal = folder.loads.filter_map(&:signal).first
        raise SignalException, signal if signal
      end
    end
  end
end
