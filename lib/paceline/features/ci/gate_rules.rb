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

      # The `default` figure holds unless a flag or a budget limits the deciding metric.
      #
      #: (Plan::Experiment, Hash[String, untyped], ?default: String?) -> void
      def initialize(plan, flags, default: nil)
        @plan = plan
        @strict = !!flags["strict"]
        @unread = (unread unless flags["config"])
        plan.keys["budget"]&.then { |node| node.fail!("`budget` is the time for a run. Write `budgets:` for limits.") if node.map? }
        endpoints = plan.scenario.endpoints if served? && !flags["path"]
        unmasked = served? ? plan.scenario.unmasked : {} #: Hash[String, String]
        listed = Budgets.new(plan.keys["budgets"], endpoints, unmasked).limits
        budgets, @unchecked = listed.partition { |limit| measured?(limit) }
        own, others = budgets.partition { |limit| limit.metric.name == plan.settings.metric && !limit.endpoint && limit.share }
        text = flags["fail_if_slower"] || (default if own.empty?)
        found = @figure = text && figure(text)
        @limits = (found ? [found] : own) + others
        return if limits.any?

        raise InputError, "The gate has no limit on anything that this command measures. " \
          "Give --fail-if-slower 3%, or #{plan.app? ? "add `budgets:` to paceline.yml" : "name a file with `budgets:` in --config"}."
      end

      # The figure names no metric, since only a worker's first answer tells which one decides.
      #
      #: () -> Hash[String, untyped]
      def to_h
        stored = limits.map { |limit| (limit == @figure) ? limit.to_h.except("metric") : limit.to_h }
        {"strict" => @strict, "limits" => stored, "unchecked" => @unchecked.map(&:label).uniq, "unread" => @unread}
      end

      private

      # The folder's own file, if it has budgets. A command does not read it, as it is about the app.
      #
      #: () -> String?
      def unread
        plan = @plan
        return unless plan.is_a?(Plan::Commands)

        Plan::Experiment::FILES.find { |name| TextFile.peek(File.join(plan.dir, name)).to_s.match?(/^\W?budgets\W?\s*:/i) }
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
        Limit.new(Metric.fetch(@plan.settings.metric), nil, share: InputError.about("--fail-if-slower") { Budgets.share(text) })
      end
    end
  end
end
