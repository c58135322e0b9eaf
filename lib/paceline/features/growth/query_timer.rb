# frozen_string_literal: true

module Paceline
  module Growth
    # Times each statement of one variant, by endpoint, in a boot that is no part of any round.
    class QueryTimer < Experiment::Instrument #[Subjects::App]
      # @rbs!
      #   type request = Hash[String, Hash[String, untyped]]

      # After one walk through each action that warms it up.
      WALKS = 5

      # @rbs @plan: Plan::Experiment
      # @rbs @requests: Hash[Integer, Array[request]]

      #: (Subjects::App, Plan::Experiment) -> void
      def initialize(app, plan)
        super(app)
        @plan = plan
        @requests = {}
      end

      # Boots it, walks the scenario until the deadline at most, and stops it.
      # Returns what Growth::Query reads.
      #
      #: (Float) -> Array[Run::Record::json]
      def time(deadline)
        settings = Plan::Settings.new(seed: @plan.settings.seed, timeout: @plan.settings.timeout)
        start(Experiment::Round::Key.new(0, settings.seed, :diagnostic, settings)) { nil }
        (0..WALKS).to_a.product(@plan.scenario.actions).each do |draw, action|
          walk(action, draw) if Clock.now < deadline
        end
        @requests.flat_map { |endpoint, requests| summary(endpoint, requests) }
      ensure
        stop
      end

      private

      #: () -> Array[String]
      def probe_parts = ["queries"]

      #: (Scenario::Action, Integer) -> void
      def walk(action, draw)
        statements
        seed = Seed.derive(@plan.settings.seed, "growth", draw, action.name)
        subject.walk(action, seed, worker: 0) do |sample, _|
          found = statements
          (@requests[sample.endpoint] ||= []) << found if draw.positive? && sample.ok?
        end
      end

      # Those since the last call, by their text.
      #
      #: () -> request
      def statements
        settle(0.0)
        rows = ask("queries", true).flat_map { |answer| answer.fetch("queries") }
        rows.to_h { |row| [row.fetch("sql"), row] }
      end

      # A busy machine only adds time, so the shortest blames no query by chance.
      #
      #: (Integer, Array[request]) -> Array[Run::Record::json]
      def summary(endpoint, requests)
        requests.flat_map(&:values).group_by { |row| row.fetch("sql") }.values.map do |rows|
          share = rows.size.fdiv(requests.size)
          ms = rows.map { |row| row.fetch("ms") }.min * share
          count = Stats::Summary.median(rows.map { |row| row.fetch("count").to_f }) * share
          own = {"endpoint" => endpoint, "ms" => ms.round(4), "count" => count.round(4)}
          rows.fetch(0).slice("sql", "file", "line").merge(own)
        end
      end
    end
  end
end
