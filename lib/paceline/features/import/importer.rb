# frozen_string_literal: true

module Paceline
  module Import
    # Stores the result files of Rails Ruby Bench or RSB as a run, with a variant for each cohort.
    class Importer
      # @rbs @session: Session
      # @rbs @cohorts: Cohorts

      #: (Session, Cohorts) -> void
      def initialize(session, cohorts)
        @session = session
        @cohorts = cohorts
      end

      #: (Plan::Settings, ?baseline: String?) -> void
      def run(settings, baseline: nil)
        cohorts = masked(@cohorts.to_h)
        cohorts = with_first(cohorts, baseline) if baseline
        figures = CohortFigures.new(cohorts, settings)
        @session.begin("import", figures.plan)
        # This host is not the one that measured.
        unknown = {} #: Run::Record::json
        conditions = figures.conditions(@cohorts.keys, @session.secrets)
        @session.writer.amend(figures.to_h.merge("host" => unknown, "hostname" => nil,
          "notes" => @cohorts.notes, "conditions" => conditions))
      end

      private

      # A cohort's name may contain the value of an environment variable.
      #
      #: [T] (Hash[String, T]) -> Hash[String, T]
      def masked(cohorts)
        if cohorts.size > Plan::Matrix::LIMIT
          raise InputError.new("That makes #{cohorts.size} cohorts, " \
            "and the limit is #{Plan::Matrix::LIMIT}.", code: :too_large,
            remedy: "Give --cohorts-by fewer keys.")
        end

        seen = Hash.new(0)
        cohorts.transform_keys do |name|
          shown = @session.secrets.scrub(name)
          seen[shown] += 1
          (seen[shown] > 1) ? "#{shown} (#{seen[shown]})" : shown
        end
      end

      #: [T] (Hash[String, T], String) -> Hash[String, T]
      def with_first(cohorts, wanted)
        name = cohorts.keys.find { |key| [key, key.split("=", 2).last].include?(wanted) }
        return cohorts.slice(name).merge(cohorts) if name

        raise InputError.new("--baseline: there is no cohort `#{wanted}`.", code: :bad_value,
          flag: "--baseline", remedy: Spelling.hint(wanted, cohorts.keys))
      end
    end
  end
end
