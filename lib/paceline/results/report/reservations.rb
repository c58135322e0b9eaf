# frozen_string_literal: true

module Paceline
  module Report
    # What the checks of the experiment have against one variant's verdict, as parts of its
    # sentence. Each could reverse a reader's decision, though the outcome stands.
    class Reservations
      # @rbs @result: Result
      # @rbs @comparison: Comparison
      # @rbs @variant: Integer

      #: (Result, Comparison) -> void
      def initialize(result, comparison)
        @result = result
        @comparison = comparison
        @variant = comparison.variant
      end

      #: () -> Array[String]
      def to_a = [pages, first_visits, slowing, stalls, failure].compact

      # The line that says how far the verdict reaches.
      #
      #: () -> String?
      def reach
        held = held_for or return

        "The verdict on #{name} was seen to hold for the first #{about(held, :floor)} of a process."
      end

      #: () -> Hash[String, untyped]
      def to_h
        {"variant" => name, "reservations" => to_a, "held_for" => held_for, "slows" => ageing.slows?, "falls_behind" => ageing.falls_behind,
         "first_visit_change" => first_visit_verdict&.change&.round(6)}
      end

      private

      #: () -> String
      def name = @result.names.fetch(@variant)

      #: () -> Symbol
      def outcome = @result.outcome(@comparison)

      #: () -> Ageing
      def ageing = Ageing.new(@result, @variant)

      # A slower variant may be the better one, if it is the baseline that slows.
      #
      #: () -> Ageing?
      def baseline_ageing = (Ageing.new(@result, @variant, 0) if outcome == :worse)

      #: () -> Integer?
      def held_for
        held = ageing.held
        [held, baseline_ageing&.falls_behind].compact.min if held && outcome != :undecided
      end

      # Broken pages are the reason for the outcome itself.
      #
      #: () -> String?
      def pages
        responses = @result.responses(@variant)
        return if responses.differences.empty? || responses.breakage

        "its pages differ at #{Figures.list(responses.endpoints)}"
      end

      #: () -> Stats::Verdict?
      def first_visit_verdict = (FirstVisits.new(@result, @variant).verdict if outcome == :better)

      #: () -> String?
      def first_visits
        verdict = first_visit_verdict or return
        interval = Figures.interval(verdict)&.then { |range| " (#{range})" }

        "the gain is for repeated requests: on the first visit to a URL, its time changes by #{Figures.change(verdict.change)}#{interval}"
      end

      #: () -> String?
      def slowing
        return "it slows as it runs#{crossing(ageing)}" if ageing.slows?

        other = baseline_ageing
        "#{@result.names.fetch(0)} slows as it runs#{crossing(other)}" if other&.falls_behind
      end

      #: (Ageing) -> String
      def crossing(side)
        age = side.falls_behind or return ""

        " and #{"at that rate " if age > side.seen.to_i}falls behind after about #{about(age, :round)} of a process"
      end

      #: () -> String?
      def stalls
        found = ageing.stalls
        return if found.empty?

        "an older process of it stalls for up to #{Figures.number(found.map(&:last).max)} ms, " \
          "first after about #{about(found.dig(0, 0), :round)}"
      end

      #: () -> String?
      def failure = ageing.failed_at&.then { |age| "an older process of it failed after about #{about(age, :round)}" }

      # To two digits.
      #
      #: (Integer, :floor | :round) -> String
      def about(requests, rounding) = Figures.count(requests.public_send(rounding, 2 - requests.to_s.size), "request")
    end
  end
end
