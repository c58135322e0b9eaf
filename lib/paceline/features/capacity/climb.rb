# frozen_string_literal: true

module Paceline
  module Capacity
    # The steps that one variant has taken, from the lowest load to the highest.
    class Climb
      Step = Struct.new(
        :round, #: Integer
        :load, #: Ladder::load
        :measurement, #: Run::Measurement
        :misses #: Array[String]
      )

      attr_reader :name #: String
      attr_reader :steps #: Array[Step]

      # @rbs @unit: String
      # @rbs @slo: Slo

      # A step that was cut short by a signal shows nothing.
      #
      #: (String, Run::Folder, String, Slo) -> void
      def initialize(name, run, unit, slo)
        @name = name
        @unit = unit
        @slo = slo
        @steps = run.rounds.filter_map do |round|
          part = round.of(name).first
          next if part.nil? || part.load.signal

          Step.new(round.index, part.load.raw(unit), part, slo.misses(part))
        end.sort_by(&:load)
      end

      # The highest step below the first that missed the target.
      #
      #: () -> Step?
      def best = steps.take_while { |step| step.misses.empty? }.last

      #: () -> Step?
      def failure = steps.find { |step| step.misses.any? }

      #: () -> Ladder::load?
      def held = best&.load

      #: () -> Ladder::load?
      def missed = failure&.load

      # What set the limit: the server, the generator, or the end of the ladder.
      # A server that sheds load answers at once, which keeps any generator busy.
      #
      #: () -> String
      def limit
        step = failure or return "ladder"
        (step.measurement.generator_bound? && !@slo.refused?(step.measurement)) ? "generator" : "server"
      end

      #: (Step) -> String
      def label(step) = Run::SteadyLoad.new({@unit => step.load}).to_s

      #: (Step) -> String
      def outcome(step) = step.misses.empty? ? "holds" : step.misses.join(", ")

      # A line on its step in that round, if it took one.
      #
      #: (Integer) -> String?
      def news(round)
        step = steps.find { |taken| taken.round == round } or return
        Figures.printable("#{name} at #{label(step)}: #{outcome(step)}")
      end
    end
  end
end
