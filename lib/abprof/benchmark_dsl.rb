# frozen_string_literal: true

require_relative "process"
require_relative "summary"
require_relative "trials"

# ABProf's DSL for a comparison of two commands or blocks.
module ABProf
  # A setting that is out of range.
  class BadSetting < Paceline::InputError; end

  # The settings and the two reports of one comparison.
  class BenchmarkInstance
    DEFAULTS = {
      pvalue: 0.05, burnin: 10, min_trials: 1, max_trials: 20, iters_per_trial: 10, bare: false, static_order: false
    }.freeze #: Hash[Symbol, untyped]
    LEAST = {burnin: 0, min_trials: 0, max_trials: 1, iters_per_trial: 1}.freeze #: Hash[Symbol, Integer]

    attr_reader :reports #: Array[untyped]

    # @rbs @abprof_settings: Hash[Symbol, untyped]
    # @rbs @abprof_trials: Trials?

    # A user's block is evaluated in here, so the instance variables have names that it will not use.
    #
    #: () -> void
    def initialize
      @abprof_settings = DEFAULTS.dup
      @reports = []
    end

    # One argument sets, and none reads.
    PROPERTIES.to_h { |name| [name, name] }.merge({warmup: :burnin, p_value: :pvalue}).each do |name, key|
      define_method(name) { |value = (reading = true)| reading ? @abprof_settings[key] : @abprof_settings[key] = value } # steep:ignore
    end

    #: (String) -> void
    def report_command(command) = reports << command

    #: () { () -> untyped } -> void
    def report(&block) = reports << block

    #: (?Hash[Symbol, untyped]) -> void
    def run_burnin(_options = {}) = trials.burn_in

    #: (?Hash[Symbol, untyped]) -> void
    def run_one_trial(options = {})
      return unless trials.run_one && options[:print_output]

      puts "Trial #{trials.state[:iter]}, Welch's T-test p value: #{trials.p_value}   (Guessed smaller: #{trials.lower})"
    end

    #: (?Hash[Symbol, untyped]) -> Hash[Symbol, untyped]
    def run_sampling(options = {})
      run_burnin
      puts "Beginning sampling from processes." if options[:print_output]
      @abprof_settings[:max_trials].times do
        run_one_trial(options)
        break if converged? && trials.state[:iter] >= @abprof_settings[:min_trials]
      end
      print_summary unless options[:no_print_summary]
      diverge if @abprof_settings[:fail_on_divergence] && !converged?
      trials.state
    end

    #: (?Hash[Symbol, untyped]) -> void
    def print_summary(_options = {}) = puts(Summary.new(trials, reports, @abprof_settings[:pvalue]).lines)

    private

    #: () -> Trials
    def trials = (@abprof_trials ||= Trials.new(reports, checked_settings))

    #: () -> bool
    def converged? = trials.p_value < @abprof_settings[:pvalue]

    #: () -> Hash[Symbol, untyped]
    def checked_settings
      name, least = LEAST.find { |key, floor| !(@abprof_settings[key].is_a?(Integer) && @abprof_settings[key] >= floor) }
      raise BadSetting, "#{name} is #{@abprof_settings[name].inspect}. Give a whole number from #{least}." if name

      threshold = @abprof_settings[:pvalue]
      return @abprof_settings if threshold.is_a?(Numeric) && threshold.positive? && threshold <= 1

      raise BadSetting, "pvalue is #{threshold.inspect}. Give a fraction such as 0.05."
    end

    #: () -> void
    def diverge
      warn "Measured P value of #{trials.p_value} is not below #{@abprof_settings[:pvalue]}: no difference was found."
      exit 2
    end
  end

  # Samples when the program exits, unless `:no_at_exit` is given. A program that has failed is not sampled.
  #
  #: (?Hash[Symbol, untyped]) { () [self: BenchmarkInstance] -> void } -> BenchmarkInstance
  def self.compare(options = {}, &block)
    instance = BenchmarkInstance.new
    instance.instance_eval(&block) # steep:ignore BlockTypeMismatch
    raise "A comparison needs exactly two reports, and this one has #{instance.reports.size}." unless instance.reports.size == 2
    return instance if options[:no_at_exit]

    at_exit do
      ending = $!
      instance.run_sampling(options) if ending.nil? || (ending.is_a?(SystemExit) && ending.success?)
    rescue Paceline::Error => error
      abort "abprof: #{error.message}"
    end
    instance
  end
end
