# frozen_string_literal: true

module Paceline
  module Ci
    # The limits of one run: that of --fail-if-slower, and the budgets that its command measures.
    class GateRules
      # The budgets that apply to a start-up. `time:` is not meant for its single request.
      STARTUP_METRICS = %w[startup_s cold_startup_s memory_mb].freeze #: Array[String]

      attr_reader :limits #: Array[Limit]

      # @rbs @plan: Plan::Experiment
      # @rbs @unchecked: Array[Limit]
      # @rbs @flag_limit: Limit?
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
        @unread = (unread_file unless config_given)
        budgets, @unchecked = read_budgets(paths_given).partition { |budget| measured?(budget) }
        own, others = budgets.partition { |budget| deciding?(budget) }
        text = limit || (default if own.empty?)
        found = @flag_limit = text && flag_limit(text)
        @limits = (found ? [found] : own) + others
        check_limits
      end

      # Raises unless the gate lets the result pass.
      #
      #: (Report::Result) -> void
      def enforce(result)
        gate = GateSection.new(result)
        return if gate.passes?

        raise Error.new(gate.sentence, code: :no_verdict) if gate.outcome == :void

        raise GateFailed, gate.sentence
      end

      # The flag's limit is stored without a metric, because a worker's first answer may still
      # change the deciding metric.
      #
      #: () -> Run::Record::json
      def to_h
        stored = limits.map do |limit|
          (limit == @flag_limit) ? limit.to_h.except("metric") : limit.to_h
        end
        unchecked = @unchecked.map(&:label).uniq
        {"strict" => @strict, "limits" => stored, "unchecked" => unchecked, "unread" => @unread}
      end

      private

      #: (bool) -> Array[Limit]
      def read_budgets(paths_given)
        singular = @plan.keys["budget"]
        if singular&.map?
          singular.fail!("`budget` is the time for a run.", remedy: "Write `budgets:` for limits.")
        end

        endpoints = @plan.scenario.endpoints if serves_requests? && !paths_given
        unmasked = serves_requests? ? @plan.scenario.unmasked : {} #: Hash[String, String]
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
        raise InputError.new("The gate has no limit on anything that this command measures.",
          code: :bad_usage, remedy: "Give --fail-if-slower 3%, or #{remedy}.")
      end

      # The folder's config file, if it has budgets. A command does not read that file.
      #
      #: () -> String?
      def unread_file
        plan = @plan
        return unless plan.is_a?(Plan::Commands)

        Plan::Experiment::FILES.find do |name|
          TextFile.peek(File.join(plan.dir, name)).match?(/^\W?budgets\W?\s*:/i)
        end
      end

      #: () -> bool
      def serves_requests? = @plan.app? && !@plan.is_a?(Plan::Startup)

      #: (Limit) -> bool
      def measured?(limit)
        endpoint = limit.endpoint
        return serves_requests? && @plan.scenario.endpoints.include?(endpoint) if endpoint
        return STARTUP_METRICS.include?(limit.metric.name) if @plan.is_a?(Plan::Startup)

        limit.counted? ? serves_requests? : @plan.metrics.include?(limit.metric)
      end

      #: (String) -> Limit
      def flag_limit(text)
        share = InputError.about("--fail-if-slower") { Budgets.share(text) }
        Limit.new(Metric.fetch(@plan.settings.metric), nil, share: share)
      end
    end
  end
end
