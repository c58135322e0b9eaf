# frozen_string_literal: true

module Paceline
  module Experiment
    # A fresh boot of every variant, warm-up, slices, stop. It depends only on the
    # plan, the seed and its index. Variants that do not fit in memory together go
    # in groups, each with the baseline.
    class Round
      Key = Struct.new(
        :index, #: Integer
        :seed, #: Integer
        :kind, #: Symbol
        :settings #: Plan::Settings?
      )

      # @rbs @key: Key
      # @rbs @subjects: Array[Subject::_Api]
      # @rbs @settings: Plan::Settings
      # @rbs @writer: Run::RoundWriter
      # @rbs @progress: Progress

      #: (Integer, Array[Subject::_Api], Plan::Settings, Run::RoundWriter, Progress) -> void
      def initialize(index, subjects, settings, writer, progress)
        @key = Key.new(index, Seed.derive(settings.seed, "round", index), :timed, settings)
        @subjects = subjects
        @settings = settings
        @writer = writer
        @progress = progress
      end

      # `without` names the variants that have dropped out.
      #
      #: (?without: Array[String]) -> void
      def run(without: [])
        began = Clock.now
        pressure = Host::Pressure.new
        waiting = @subjects.reject { |subject| without.include?(subject.name) }.shuffle(random: Seed.random(@key.seed, "boot"))
        time = RoundTime.new(@settings, waiting.size)
        groups = [] #: Array[Hash[String, untyped]]
        groups << run_group(groups.size, waiting, time) while groups.empty? || waiting.size > 1
        about = {"index" => @key.index, "seed" => @key.seed, "kind" => @key.kind, "seconds" => Clock.now - began}
        @writer.finish(about.merge(pressure.since).merge(combine(groups)))
      ensure
        @writer.close
      end

      private

      # Boots as many of the waiting as fit, one at a time so that each start-up
      # time is its own, and measures them. Only the baseline goes on waiting.
      #
      #: (Integer, Array[Subject::_Api], RoundTime) -> Hash[String, untyped]
      def run_group(number, waiting, time)
        baseline = @subjects.fetch(0)
        group = Group.new(@key, @settings, time, @writer, @progress)
        waiting.dup.each do |subject|
          next if subject != baseline && group.full?(baseline)

          group.boot(subject, (subject == baseline) ? number * @subjects.size : @subjects.index(subject).to_i, first: subject == baseline)
          waiting.delete(subject) unless subject == baseline
        end
        group.measure.tap { |record| record.fetch("variants").each { |variant| variant["group"] = number } }
      ensure
        group&.stop
      end

      #: (Array[Hash[String, untyped]]) -> Hash[String, untyped]
      def combine(groups)
        groups.fetch(0).merge(
          "warmed_up" => groups.all? { |group| group["warmed_up"] },
          "boot_order" => groups.flat_map { |group| group["boot_order"] }, "variants" => groups.flat_map { |group| group["variants"] }
        )
      end
    end
  end
end
