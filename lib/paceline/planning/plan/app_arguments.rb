# frozen_string_literal: true

module Paceline
  module Plan
    # Reads the arguments of `Paceline.compare_app` into a plan. Bad ones raise an ArgumentError.
    class AppArguments
      SETTINGS = Setting::ALL.map { |setting| setting.name.to_sym }.freeze #: Array[Symbol]
      OTHERS = %i[
        vary variants set paths config explain unconfined out quiet
      ].freeze #: Array[Symbol]

      attr_reader :dir #: String
      attr_reader :plan #: Experiment

      # The flags with which `paceline compare` does the same.
      attr_reader :flags #: flags

      #: (String | Pathname, ?vary: untyped, ?variants: untyped, ?set: untyped,
      #    ?paths: Array[String] | String, ?config: (String | Pathname)?, ?explain: bool,
      #    ?unconfined: bool, **untyped) -> void
      def initialize(dir, vary: {}, variants: {}, set: {}, paths: [], config: nil, explain: false,
        unconfined: false, **settings)
        unless File.directory?(dir)
          raise ArgumentError, "There is no folder #{File.expand_path(dir)}. " \
            "Name the app's folder, and its pages with paths:."
        end

        @dir = dir.to_s
        switches = {"path" => Array(paths), "config" => config&.to_s, "explain" => explain,
                    "unconfined" => unconfined}
        @flags = switches.select { |_, value| value && value != [] }.merge(
          Keywords.knobs(vary: vary, variants: variants, set: set),
          Keywords.settings(settings, SETTINGS + OTHERS)
        )
        @plan = read_plan
      end

      #: () -> bool
      def explain? = flags.key?("explain")

      private

      #: () -> Experiment
      def read_plan
        plan = Keywords.checking { Experiment.new(dir, flags) }
        return plan if plan.variants.size > 1

        raise ArgumentError, "There is nothing to compare: that makes one variant. " \
          "Give two, as in vary: {jit: %w[off yjit]}."
      end
    end
  end
end
