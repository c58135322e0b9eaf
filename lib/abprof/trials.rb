# frozen_string_literal: true

require_relative "side"

module ABProf
  # Runs ABProf's trials as Paceline's rounds. The p-value stays valid after every trial.
  class Trials
    # @rbs!
    #   type state = {samples: Array[Array[Float]], p_tests: Array[Float], iter: Integer}

    # A very large change clears the threshold by this factor in the last trial.
    HEADROOM = 100.0

    # ABProf's interface returns this hash from `run_sampling`.
    attr_reader :state #: state

    # @rbs @settings: Settings
    # @rbs @processes: Array[ABProcess]
    # @rbs @sides: Array[Side]
    # @rbs @means: Array[Array[Float]]
    # @rbs @p_value: Float
    # @rbs @writer: Paceline::Run::Writer

    #: (Array[ABProcess::command], Settings) -> void
    def initialize(reports, settings)
      settings.check
      @settings = settings
      kind = settings.bare ? ABBareProcess : ABHarnessProcess
      @processes = reports.map { |report| kind.new(report, {debug: settings.debug}) }
      burnin, batch = settings.bare ? [0, 1] : [settings.burnin, settings.iters_per_trial]
      @sides = @processes.map.with_index(1) do |process, number|
        Side.new(number.to_s, process, burnin: burnin, batch: batch)
      end
      @state = {samples: [[], []], p_tests: [], iter: 0}
      @means = []
      @p_value = 1.0
      @writer = Paceline::Session.new(out: Dir.mktmpdir("run", ABProcess.workspace.dir)).writer
    end

    #: () -> Integer
    def count = state[:iter]

    #: () -> Float
    def p_value = state[:p_tests].last || 1.0

    #: () -> bool
    def different? = p_value < @settings.pvalue

    # Only for bare commands. A worker burns in at the start of each trial.
    #
    #: () -> void
    def burn_in
      return unless @settings.bare && @settings.burnin.positive?

      @processes.each { |process| process.run_iters(@settings.burnin) }
    end

    # Returns true if the trial ended with a test. Tests begin with the third sample.
    #
    #: () -> bool
    def run_one
      state[:iter] += 1
      progress = Paceline::Experiment::Progress.new(nil)
      folder = @writer.round(count)
      Paceline::Experiment::Round.new(count, @sides, round_settings, folder, progress).run
      state[:samples].each_with_index { |all, side| all.concat(@sides.fetch(side).samples) }
      @means << @sides.map { |side| Paceline::Stats::Summary.mean(side.samples) }
      @p_value = [@p_value, 1 / sequence.evidence(changes)].min
      return false if state[:samples].fetch(0).size < 3

      state[:p_tests] << @p_value
      true
    end

    # The number of the side whose trials came out lower.
    #
    #: () -> Integer
    def lower = changes.sum.negative? ? 2 : 1

    private

    #: () -> Paceline::Plan::Settings
    def round_settings
      slices = @settings.bare ? @settings.iters_per_trial : 1
      Paceline::Plan::Settings.new(warmup: 0, round_time: 0.0, at_once: 2, slices: slices,
        shuffled: !@settings.static_order)
    end

    # Log ratios. A worker may report zero or less, and then these are differences.
    #
    #: () -> Array[Float]
    def changes
      ratios = @means.flatten.all?(&:positive?)
      @means.map do |pair|
        ratios ? Math.log(pair.fetch(1) / pair.fetch(0)) : pair.fetch(1) - pair.fetch(0)
      end
    end

    # The test is valid for any variance that is chosen before the first trial. This one is
    # large enough to find a large change within `max_trials`.
    #
    #: () -> Paceline::Stats::Sequence
    def sequence
      trials = [@settings.max_trials, 2].max
      alpha = @settings.pvalue.to_f
      needed = Math.exp(2.0 * Math.log(HEADROOM / alpha) / (trials - 1)) / trials
      variance = [Paceline::Stats::Sequence::VARIANCE, needed].max
      Paceline::Stats::Sequence.new(alpha: alpha, variance: variance)
    end
  end
end
