# frozen_string_literal: true

module Paceline
  module Compare
    # `Paceline.compare_app`: reads its arguments, and runs what `paceline compare` runs.
    # The run keeps the matching command line, so `paceline resume` can continue it.
    class AppComparison
      SETTINGS = Plan::Setting::ALL.map { |setting| setting.name.to_sym }.freeze #: Array[Symbol]
      OTHERS = %i[
        vary variants set paths config explain unconfined out quiet
      ].freeze #: Array[Symbol]

      # @rbs @invocation: Run::Invocation
      # @rbs @plan: Plan::Experiment
      # @rbs @variants: Variants

      #: (String | Pathname, ?vary: untyped, ?variants: untyped, ?set: untyped,
      #    ?paths: Array[String] | String, ?config: (String | Pathname)?, ?explain: bool,
      #    ?unconfined: bool, **untyped) -> void
      def initialize(dir, vary: {}, variants: {}, set: {}, paths: [], config: nil, explain: false,
        unconfined: false, **settings)
        unless File.directory?(dir)
          raise ArgumentError, "There is no folder #{File.expand_path(dir)}. " \
            "Name the app's folder, and its pages with paths:."
        end

        switches = {"path" => Array(paths), "config" => config&.to_s, "explain" => explain,
                    "unconfined" => unconfined}
        flags = switches.select { |_, value| value && value != [] }.merge(
          Plan::Keywords.knobs(vary: vary, variants: variants, set: set),
          Plan::Keywords.settings(settings, SETTINGS + OTHERS)
        )
        @invocation = Run::Invocation.new("compare", dir.to_s, flags, Dir.pwd)
        @plan = read_plan(dir.to_s, flags)
        @variants = Variants.new(@plan, explain: (:always if explain))
      end

      # Progress goes to `io`.
      #
      #: (String?, IO?) -> Outcome
      def run(out, io)
        progress = Experiment::Progress.new(io)
        session = Session.new(@plan, out: out, progress: progress, invocation: @invocation)
        session.run { @variants.run(session) }
        result = session.result
        Report::Formats.leave_page(result)
        Outcome.new(result)
      end

      private

      #: (String, Hash[String, untyped]) -> Plan::Experiment
      def read_plan(dir, flags)
        plan = Plan::Keywords.checking { Plan::Experiment.new(dir, flags) }
        return plan if plan.variants.size > 1

        raise ArgumentError, "There is nothing to compare: that makes one variant. " \
          "Give two, as in vary: {jit: %w[off yjit]}."
      end
    end
  end
end
