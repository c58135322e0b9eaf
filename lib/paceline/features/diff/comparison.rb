# frozen_string_literal: true

module Paceline
  module Diff
    # One variant's counts beside the baseline's, for the steps that both have taken.
    class Comparison
      # @rbs @variant: Counter
      # @rbs @steps: Array[Step]
      # @rbs @pairs: Hash[Integer, Array[Pair]]
      # @rbs @evidence: Hash[Integer, Evidence]

      #: (Array[Step], Counter, Counter) -> void
      def initialize(steps, baseline, variant)
        @variant = variant
        @steps = steps.dup
        @pairs = {}
        steps.zip(baseline.walks, variant.walks) do |step, before, after|
          add(step, before, after) if before && after
        end
        ids = NewIds.find(@pairs.values)
        @pairs.each_value { |pairs| pairs.each { |pair| pair.ids = ids } }
        @evidence = @pairs.transform_values { |pairs| Evidence.new(pairs) }
      end

      # The steps that would settle what is in doubt.
      #
      #: () -> Array[Step]
      def wanted_steps
        steps = @evidence.filter_map do |endpoint, evidence|
          draw = evidence.wanted_draw
          Step.new(@pairs.fetch(endpoint).fetch(0).step.action, draw, false) if draw
        end
        writes_for(steps) + steps.uniq(&:action)
      end

      # The form that Run::Counts::Variant reads. It keeps each pass whose draw is in `passes`.
      #
      #: (Secrets, Array[Integer]) -> Run::Record::json
      def to_h(secrets, passes)
        endpoints = @evidence.sort_by(&:first).filter_map do |endpoint, evidence|
          endpoint_hash(endpoint, evidence, secrets) if evidence.counted.any?
        end
        {
          "name" => @variant.name, "requests" => @variant.sent, "endpoints" => endpoints,
          "passes" => passes.map { |draw| pass(draw) }
        }
      end

      private

      #: () -> Array[Scenario::Action]
      def writing = @steps.map(&:action).uniq.select(&:writes?)

      # An id may show only on a page that another action reads. It is known by a new one, which
      # takes a write before that page is repeated.
      #
      #: (Array[Step]) -> Array[Step]
      def writes_for(wanted)
        actions = wanted.map(&:action)
        reads = actions.reject(&:writes?)
        latest = @pairs.values.map { |pairs| pairs.fetch(-1) }
        return [] if latest.none? { |pair| reads.include?(pair.step.action) && pair.doubtful_ids? }

        draw = @steps.map(&:draw).max.to_i + 1
        (writing - actions).map { |action| Step.new(action, draw, false) }
      end

      # A side that failed has skipped the rest of the action, which is no difference of its own.
      #
      #: (Step, Hash[Integer, Request], Hash[Integer, Request]) -> void
      def add(step, before, after)
        failed = (before.values + after.values).any?(&:failure)
        endpoints = failed ? before.keys & after.keys : before.keys | after.keys
        endpoints.each do |endpoint|
          pair = Pair.new(step, before[endpoint] || Request.new, after[endpoint] || Request.new)
          (@pairs[endpoint] ||= []) << pair
        end
      end

      #: (Integer, Evidence, Secrets) -> Run::Record::json
      def endpoint_hash(endpoint, evidence, secrets)
        first = evidence.counted.fetch(0)
        always_fails = evidence.counted.all? { |pair| pair.before.failure && pair.after.failure }
        {
          "endpoint" => endpoint, "weight" => first.step.action.weight,
          "baseline" => first.before.amounts.slice(*Run::Counts::AMOUNTS),
          "runs_changed_code" => evidence.counted.any?(&:runs_changed_code?),
          "reason" => (first.after.failure if always_fails),
          "changes" => EndpointChanges.new(evidence, secrets, written: writing.any?).to_h
        }.compact
      end

      # By metric and endpoint: the baseline's count and the variant's.
      #
      #: (Integer) -> Hash[String, Hash[Integer, Array[Integer]]]
      def pass(draw)
        found = @evidence.transform_values do |evidence|
          evidence.counted.find { |pair| pair.step.draw == draw && !pair.failed? }
        end
        %w[queries allocations].to_h do |name|
          counts = found.compact.transform_values do |pair|
            [pair.before.amounts[name], pair.after.amounts[name]]
          end
          [name, counts]
        end
      end
    end
  end
end
