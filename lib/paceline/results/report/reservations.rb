# frozen_string_literal: true

module Paceline
  module Report
    # The caveats to one variant's verdict, as clauses for its sentence. They do not change the
    # outcome, but each could change what the reader decides.
    class Reservations
      # @rbs @result: Result
      # @rbs @comparison: Comparison
      # @rbs @variant: Integer
      # @rbs @ageing: Ageing?
      # @rbs @baseline_ageing: Ageing?

      #: (Result, Comparison) -> void
      def initialize(result, comparison)
        @result = result
        @comparison = comparison
        @variant = comparison.variant
      end

      #: () -> Array[String]
      def to_a = [slower_page, pages, first_visits, slowing, stalls, failure, database_cpu].compact

      # Says for how many requests of a process the verdict was checked.
      #
      #: () -> String?
      def reach
        held = held_for
        return unless held

        "The verdict on #{name} was seen to hold for the first #{about(held, :floor)} of a process."
      end

      #: () -> Hash[String, untyped]
      def to_h
        {
          "variant" => name, "reservations" => to_a, "held_for" => held_for,
          "slows" => ageing.slows?, "falls_behind" => ageing.falls_behind,
          "first_visit_change" => first_visit_verdict&.change&.round(6)
        }
      end

      private

      #: () -> String
      def name = @result.names.fetch(@variant)

      #: () -> Symbol
      def outcome = @result.outcome(@comparison)

      #: () -> Ageing
      def ageing = (@ageing ||= Ageing.new(@result, @variant))

      # A slower variant may be the better one, if it is the baseline that slows.
      #
      #: () -> Ageing?
      def baseline_ageing
        @baseline_ageing ||= Ageing.new(@result, @variant, 0) if outcome == :worse
      end

      #: () -> Integer?
      def held_for
        held = ageing.held
        [held, baseline_ageing&.falls_behind].compact.min if held && outcome != :undecided
      end

      # One page of many can get much slower, and hardly move the mean of all.
      #
      #: () -> String?
      def slower_page
        comparisons = @result.comparisons
        return if outcome == :worse || comparisons.focus.empty?

        slower = comparisons.endpoints.select do |one|
          next false unless one.variant == @variant && comparisons.focus.include?(one.endpoint.to_i)

          @result.outcome(one) == :worse
        end
        worst = slower.max_by(&:magnitude)
        return unless worst

        "#{@result.run.endpoints.fetch(worst.endpoint.to_i)} is " \
          "#{Figures.percent(worst.verdict.change)} slower (#{Figures.interval(worst.verdict)})"
      end

      # Broken pages are not a caveat: they already make the outcome undecided.
      #
      #: () -> String?
      def pages
        responses = @result.responses(@variant)
        return if responses.differences.empty? || responses.breakage

        "its pages differ at #{Figures.list(responses.endpoints)}"
      end

      # Work that moves into or out of the database would look like a change in CPU time.
      #
      #: () -> String?
      def database_cpu
        return unless @comparison.metric.name == "cpu_ms"
        return unless @result.run.notes.any? { |code, _| code == "database_cpu_missing" }

        "the database server's CPU time is not counted"
      end

      #: () -> Stats::Verdict?
      def first_visit_verdict = (FirstVisits.new(@result, @variant).verdict if outcome == :better)

      #: () -> String?
      def first_visits
        verdict = first_visit_verdict
        return unless verdict

        interval = Figures.interval(verdict)
        "the gain is for repeated requests: on the first visit to a URL, " \
          "its time changes by #{Figures.change(verdict.change)}#{" (#{interval})" if interval}"
      end

      #: () -> String?
      def slowing
        baseline = @result.names.fetch(0)
        return "it #{slows(ageing, baseline)}" if ageing.slows?

        other = baseline_ageing
        "#{baseline} #{slows(other, name)}" if other&.falls_behind
      end

      #: (Ageing, String) -> String
      def slows(side, other)
        relative = " (compared with #{other})" unless side.own_time_grows?
        "slows as it runs#{relative}#{crossing(side)}"
      end

      #: (Ageing) -> String?
      def crossing(side)
        age = side.falls_behind
        return unless age

        forecast = "at that rate " if age > side.seen.to_i
        " and #{forecast}falls behind after about #{about(age, :round)} of a process"
      end

      #: () -> String?
      def stalls
        found = ageing.stalls
        return if found.empty?

        "an older process of it stalls for up to #{Figures.number(found.map(&:last).max)} ms, " \
          "first after about #{about(found.dig(0, 0), :round)}"
      end

      #: () -> String?
      def failure
        age = ageing.failed_at
        "an older process of it failed after about #{about(age, :round)}" if age
      end

      # A number of requests, to two significant digits.
      #
      #: (Integer, :floor | :round) -> String
      def about(requests, rounding)
        Figures.count(requests.public_send(rounding, 2 - requests.to_s.size), "request")
      end
    end
  end
end
