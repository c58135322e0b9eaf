# frozen_string_literal: true

module Paceline
  module Fix
    # Says whether a patched app answered and wrote as the app does without the patch.
    class Sameness
      # @rbs! type request = [Sight, Sight, Sight]

      # @rbs @plan: Plan::Experiment
      # @rbs @rerouted: Integer?
      # @rbs @requests: Hash[Integer, Array[request]]

      #: (Plan::Experiment, Witness, Witness, Witness) -> void
      def initialize(plan, baseline, control, patched)
        @plan = plan
        @requests = {}
        control.sights.each do |step, later|
          add(baseline.sights[step].to_a, later, patched.sights[step].to_a)
        end
      end

      # Nil if nothing differs.
      #
      #: () -> Rejection?
      def objection
        @requests.lazy.filter_map { |at, own| changed_page(at, own) }.first || other_requests ||
          @requests.lazy.filter_map { |at, own| changed_writes(at, own) }.first
      end

      # The endpoints whose pages could be compared only in part.
      #
      #: () -> Array[String]
      def varying
        found = @requests.select do |_, own|
          (likeness(own, &:answer).varying - [Sight::WHOLE]).any?
        end
        found.keys.map { |endpoint| name(endpoint) }
      end

      private

      # The requests of one step, as far as the two apps without the patch made the same ones.
      #
      #: (Array[Sight], Array[Sight], Array[Sight]) -> void
      def add(earlier, later, patched)
        usual, again, own = [earlier, later, patched].map { |sights| sights.map(&:endpoint) }
        @rerouted ||= usual&.first if usual == again && usual != own
        earlier.zip(later, patched) do |before, after, changed|
          next unless after && changed && [after, changed].all? { _1.endpoint == before.endpoint }

          (@requests[before.endpoint] ||= []) << [before, after, changed]
        end
      end

      #: () -> Rejection?
      def other_requests
        first = @rerouted or return
        Rejection.new(:changes_response, "It leads to other requests after #{name(first)}.")
      end

      #: (Integer) -> String
      def name(endpoint)
        (endpoint == Witness::SIGN_IN) ? "the sign-in" : @plan.scenario.endpoints.fetch(endpoint)
      end

      #: (Array[request]) { (Sight) -> Sight::places } -> Likeness
      def likeness(requests)
        Likeness.new(requests.map { |one, other, third| [yield(one), yield(other), yield(third)] })
      end

      #: (Integer, Array[request]) -> Rejection?
      def changed_page(endpoint, requests)
        places = likeness(requests, &:answer).changed
        return if places.empty?

        part = places.all?(/\Aheader /) ? places.first : "response"
        diffs = requests.lazy.map do |before, _, patched|
          Experiment::PageDiff.new(before.page, patched.page, @plan.secrets).lines(places)
        end
        Rejection.new(:changes_response, "It changes the #{part} of #{name(endpoint)}.",
          diffs.find(&:any?).to_a)
      end

      #: (Integer, Array[request]) -> Rejection?
      def changed_writes(endpoint, requests)
        places = likeness(requests, &:writes).changed
        return if places.empty?

        what = if places.include?(Sight::ORDER)
          other_effects(requests)
        else
          "other values in #{brief(places.fetch(0).lines(chomp: true).fetch(0))}"
        end
        Rejection.new(:changes_writes, "It changes the writes of #{name(endpoint)}: #{what}.")
      end

      #: (Array[request]) -> String
      def other_effects(requests)
        requests.each do |usual, _, patched|
          before = usual.effects.map(&:first)
          after = patched.effects.map(&:first)
          what = (before | after).find { |one| before.count(one) != after.count(one) }
          return "#{before.count(what)} → #{after.count(what)} × #{brief(what)}" if what
        end
        "they come in another order"
      end

      #: (String) -> String
      def brief(what) = Diff::Text.brief(@plan.secrets.scrub(what))
    end
  end
end
