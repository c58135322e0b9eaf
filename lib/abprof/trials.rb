# frozen_string_literal: true

require_relative "side"

module ABProf
  # ABProf's trials as Paceline's rounds, with a p-value that holds at every look.
  class Trials
    # By this factor the largest change clears the threshold in the last trial.
    HEADROOM = 100.0

    # As `run_sampling` returns it.
    attr_reader :state #: Hash[Symbol, untyped]

    # @rbs @options: Hash[Symbol, untyped]
    # @rbs @processes: Array[ABProcess]
    # @rbs @sides: Array[Side]
    # @rbs @means: Array[Array[Float]]
    # @rbs @p_value: Float
    # @rbs @writer: Paceline::Run::Writer

    #: (Array[untyped], Hash[Symbol, untyped]) -> void
    def initialize(reports, options)
      @options = options
      bare = options[:bare]
      @processes = reports.map { |report| (bare ? ABBareProcess : ABHarnessProcess).new(report, {debug: options[:debug]}) }
      @sides = @processes.each_with_index.map do |process, index|
        Side.new((index + 1).to_s, process, burnin: bare ? 0 : options[:burnin], batch: bare ? 1 : options[:iters_per_trial])
      end
      none = [] #: Array[Float]
      @state = {samples: [none.dup, none.dup], p_tests: none, iter: 0}
      @means = []
      @p_value = 1.0
      @writer = Paceline::Session.new(out: Dir.mktmpdir("run", ABProcess.workspace.dir)).writer
    end

    #: () -> Float
    def p_value = state[:p_tests].last || 1.0

    # Workers burn in at the start of each trial instead.
    #
    #: () -> void
    def burn_in
      @processes.each { |process| process.run_iters(@options[:burnin]) } if @options[:bare] && @options[:burnin].positive?
    end

    # Whether the trial ended with a test, as each does from the third sample on.
    #
    #: () -> bool
    def run_one
      index = state[:iter] += 1
      progress = Paceline::Experiment::Progress.new(nil)
      Paceline::Experiment::Round.new(index, @sides, settings, @writer.round(index), progress).run
      @sides.zip(state[:samples]) { |side, all| all.concat(side.samples) }
      @means << @sides.map { |side| Paceline::Stats::Summary.mean(side.samples) }
      @p_value = [@p_value, 1 / sequence.evidence(changes)].min
      (state[:samples][0].size > 2).tap { |tested| state[:p_tests] << @p_value if tested }
    end

    # The number of the side whose trials came out lower.
    #
    #: () -> Integer
    def lower = changes.sum.negative? ? 2 : 1

    private

    #: () -> Paceline::Plan::Settings
    def settings
      slices = @options[:bare] ? @options[:iters_per_trial] : 1
      Paceline::Plan::Settings.new(warmup: 0, round_time: 0.0, at_once: 2, slices: slices,
        shuffled: !@options[:static_order])
    end

    # A worker may report zero or less, and then there is no ratio.
    #
    #: () -> Array[Float]
    def changes
      ratios = @means.flatten.all?(&:positive?)
      @means.map { |pair| ratios ? Math.log(pair.fetch(1) / pair.fetch(0)) : pair.fetch(1) - pair.fetch(0) }
    end

    # A mixture that is chosen before the first trial may be as wide as it likes. This
    # one is wide enough for a large change to be found within `max_trials`.
    #
    #: () -> Paceline::Stats::Sequence
    def sequence
      trials = [@options[:max_trials], 2].max #: Integer
      alpha = @options[:pvalue].to_f #: Float
      variance = [Paceline::Stats::Sequence::VARIANCE, Math.exp(2.0 * Math.log(HEADROOM / alpha) / (trials - 1)) / trials].max
      Paceline::Stats::Sequence.new(alpha: alpha, variance: variance)
    end
  end
end
