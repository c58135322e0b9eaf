# frozen_string_literal: true

module Paceline
  module Tune
    # All that a search has measured, from the runs in its folder. These are point
    # estimates, picked from among many, so they never carry a verdict.
    class TrialResults
      FOLDER = "search"

      # Bursts of several users are far noisier than twin requests.
      CONCURRENT_WEIGHT = 0.25

      attr_reader :runs #: Array[Run::Folder]

      # Every candidate that finished a round.
      attr_reader :names #: Array[String]

      # @rbs @run: Run::Folder
      # @rbs @models: Hash[String, EffectModel]
      # @rbs @under_load: Hash[String, Array[Run::Measurement]]

      #: (String) -> void
      def initialize(dir)
        @run = Run::Folder.new(dir, kind: :diagnostic)
        heads = Dir.glob("#{FOLDER}/*/run.json", base: dir).sort
        @runs = heads.map { |path| Run::Folder.new(File.join(dir, File.dirname(path))) }
        @models = {}
        all = [@run, *runs, Run::Folder.new(dir)]
        @names = by_candidate(all).keys
        @under_load = by_candidate(all.select { |run| load(run) == load(@run) })
      end

      # A candidate's rounds under the goal's load. Only those show whether it keeps the limits.
      #
      #: (String) -> Array[Run::Measurement]
      def under_load(name) = @under_load.fetch(name, [])

      #: (String) -> EffectModel
      def model(metric)
        @models[metric] ||= EffectModel.new(runs.flat_map { pairs(_1, Metric.fetch(metric)) })
      end

      # As it was seen under the goal's load, or else as it is expected to be.
      #
      #: (String) -> Float
      def peak_mb(name)
        return Goal.peak_mb(under_load(name)) if under_load(name).any?

        present_mb = Goal.peak_mb(under_load(Candidate::PRESENT))
        present_mb * model("memory_mb").ratio(Candidate.parts(name))
      end

      # A candidate's change of a metric, from the present settings.
      #
      #: (String, String) -> Float
      def change(name, metric) = model(metric).ratio(Candidate.parts(name)) - 1

      private

      #: (Run::Folder, String) -> String
      def candidate(run, variant) = SearchLog.candidates(run).fetch(variant, variant)

      #: (Array[Run::Folder]) -> Hash[String, Array[Run::Measurement]]
      def by_candidate(runs)
        groups = {} #: Hash[String, Array[Run::Measurement]]
        runs.each do |run|
          parts = run.rounds.flat_map(&:measurements)
          parts.each { |part| (groups[candidate(run, part.name)] ||= []) << part }
        end
        groups
      end

      #: (Run::Folder) -> [Integer?, Float?]
      def load(run) = [run.settings.users, run.settings.rate]

      # Memory is as exact under load, and that is where it counts. A failed confirmation counts
      # for memory alone: if its gain did not last, the model would blame sound changes too.
      #
      #: (Run::Folder, Metric) -> Array[EffectModel::Pair]
      def pairs(run, metric)
        memory = metric.name == "memory_mb"
        return [] if !memory && SearchLog.candidates(run).any?

        weight = ((run.settings.users == 1) == memory) ? CONCURRENT_WEIGHT : 1.0
        run.rounds.product(run.variants.drop(1)).filter_map do |round, name|
          before, after = round.pair(name).map do |part|
            memory ? Goal.peak_mb([part]) : part.comparable(metric, nil)
          end
          next unless before&.positive? && after&.positive?

          base = Candidate.parts(run.variants.fetch(0))
          changed = Candidate.parts(candidate(run, name))
          EffectModel::Pair.new(base, changed, Math.log(after / before), weight)
        end
      end
    end
  end
end
