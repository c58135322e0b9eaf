# frozen_string_literal: true

module Paceline
  module Capacity
    # Finds the highest load that holds, with one round of steady load for each step of a ladder.
    class Search
      # @rbs @session: Session
      # @rbs @ladder: Ladder
      # @rbs @slo: Slo
      # @rbs @test: LoadTest

      # A capacity of zero is an answer. It is an error only if no action worked at all.
      #
      #: (Report::LoadResult) -> void
      def self.check(result)
        result.names.each_with_index do |variant, index|
          first = result.run.measurements(index).fetch(0)
          next unless result.futile?(first)

          raise Error.new("No action succeeded on #{variant}. " \
            "The first failure was #{first.first_failure}", code: :requests_failed)
        end
      end

      #: (Session, Ladder, Slo) -> void
      def initialize(session, ladder, slo)
        @session = session
        @ladder = ladder
        @slo = slo
        @test = LoadTest.new(session)
      end

      # Variants that need the same load next share a round.
      #
      #: () -> void
      def run
        subjects = @test.prepare("capacity", stored_plan)
        folder = Run::Folder.new(@session.writer.dir)
        1.step do |index|
          variants = Result.new(folder.reload).variant_steps
          report(variants, index - 1) if index > 1
          wanted = variants.map { @ladder.after(_1.best&.load, _1.failure&.load) }
          load = wanted.compact.min
          break unless load

          chosen = subjects.select.with_index { |_, place| wanted[place] == load }
          @test.round(index, chosen, settings(load))
        end
      end

      private

      #: (Array[VariantSteps], Integer) -> void
      def report(variants, round)
        lines = variants.filter_map do |variant|
          step = variant.steps.find { |taken| taken.round == round }
          Figures.printable("#{variant.name} at #{step.label}: #{step.outcome}") if step
        end
        @session.progress.say(lines.join("\n"))
      end

      #: () -> Hash[String, untyped]
      def stored_plan
        {"settings" => settings(@ladder.first).to_h.except("users", "rate"),
         "capacity" => {"unit" => @ladder.unit, "slo" => @slo.limits}}
      end

      # Errors stop the run only in the warm-up. A step with too many errors misses the target.
      #
      #: (Integer | Float) -> Plan::Settings
      def settings(load)
        changes = {@ladder.unit.to_sym => load, :allow_errors => @slo.limits.fetch("errors")}
        @session.plan.settings.steady(changes)
      end
    end
  end
end
