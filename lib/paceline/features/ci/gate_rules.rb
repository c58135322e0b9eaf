# frozen_string_literal: true

module Paceline
  module Ci
    # What one run is held to: the figure on the command line, and those budgets
    # that its command measures.
    class GateRules
      # All that `budgets:` can mean for a start-up. Its one request is not what `time:` is about.
      OF_STARTUP = %w[startup_s cold_startup_s memory_mb].freeze #: Array[String]

      attr_reader :limits #: Array[Limit]

      # @rbs @plan: Plan::Experiment
      # @rbs @unchecked: Array[Limit]
      # @rbs @figure: Limit?
      # @rbs @strict: bool
      # @rbs @unread: String?

      # `limit` is the slowdown that fails the gate, such as "3%". The `default` limit holds
      # if neither that nor a budget limits the deciding metric.
      #
      #: (Plan::Experiment, ?limit: String?, ?default: String?, ?strict: bool,
      #    ?config_given: bool, ?paths_given: bool) -> void
      def initialize(plan, limit: nil, default: nil, strict: false, config_given: false,
        paths_given: false)
        @plan = plan
        @strict = strict
        @unread = (unread unless config_given)
        budgets, @unchecked = read_budgets(paths_given).partition { |budget| measured?(budget) }
        own, others = budgets.partition { |budget| deciding?(budget) }
        text = limit || (default if own.empty?)
        found = @figure = text && figure(text)
        @limits = (found ? [found] : own) + others
        check_limits
      end

      # Raises unless the gate lets the result pass.
      #
      #: (Report::Result) -> void
      def enforce(result)
        gate = GateSection.new(result)
        return if gate.passes?

        raise (gate.outcome == :void) ? Error : GateFailed, gate.sentence
      end

      # The figure names no metric, since only a worker's first answer tells which one decides.
      #
      #: () -> Hash[String, untyped]
      def to_h
        stored = limits.map do |limit|
          (limit == @figure) ? limit.to_h.except("metric") : limit.to_h
        end
        unchecked = @unchecked.map(&:label).uniq
        {"strict" => @strict, "limits" => stored, "unchecked" => unchecked, "unread" => @unread}
      end

      private

      #: (bool) -> Array[Limit]
      def read_budgets(paths_given)
        singular = @plan.keys["budget"]
        if singular&.map?
          singular.fail!("`budget` is the time for a run. Write `budgets:` for limits.")
        end

        endpoints = @plan.scenario.endpoints if served? && !paths_given
        unmasked = served? ? @plan.scenario.unmasked : {} #: Hash[String, String]
        Budgets.new(@plan.keys["budgets"], endpoints, unmasked).limits
      end

      #: (Limit) -> boolish
      def deciding?(limit)
        limit.metric.name == @plan.settings.metric && !limit.endpoint && limit.share
      end

      #: () -> void
      def check_limits
        return if limits.any?

        remedy = "name a file with `budgets:` in --config"
        remedy = "add `budgets:` to paceline.yml" if @plan.app?
        raise InputError, "The gate has no limit on anything that this command measures. " \
          "Give --fail-if-slower 3%, or #{remedy}."
      end

      # The folder's config file, if it has budgets. A command does not read that file.
      #
      #: () -> String?
      def unread
        plan = @plan
        return unless plan.is_a?(Plan::Commands)

        Plan::Experiment::FILES.find do |name|
          TextFile.peek(File.join(plan.dir, name)).to_s.match?(/^\W?budgets\W?\s*:/i)
        end
      end

      #: () -> bool
      def served? = @plan.app? && !@plan.is_a?(Plan::Startup)

      #: (Limit) -> bool
      def measured?(limit)
        endpoint = limit.endpoint
        return served? && @plan.scenario.endpoints.include?(endpoint) if endpoint
        return OF_STARTUP.include?(limit.metric.name) if @plan.is_a?(Plan::Startup)

        limit.counted? ? served? : @plan.metrics.include?(limit.metric)
      end

      #: (String) -> Limit
      def figure(text)
        share = InputError.about("--fail-if-slower") { Budgets.share(text) }
        Limit.new(Metric.fetch(@plan.settings.metric), nil, share: share)
      end
    end
  end
end
