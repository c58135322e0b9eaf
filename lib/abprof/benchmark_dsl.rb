# frozen_string_literal: true

require_relative "process"
require_relative "settings"
require_relative "summary"
require_relative "trials"

# ABProf's DSL for a comparison of two commands or blocks.
module ABProf
  # The settings and the two reports of one comparison.
  class BenchmarkInstance
    attr_reader :reports #: Array[ABProcess::command]

    # @rbs @abprof_settings: Settings
    # @rbs @abprof_trials: Trials?

    # A user's block is evaluated in this object. The instance variables have a prefix, so that
    # they do not clash with the block's own.
    #
    #: () -> void
    def initialize
      @abprof_settings = Settings.new
      @reports = []
    end

    # With an argument these set a value, and without one they read it.
    PROPERTIES.each do |name|
      define_method(name) do |*value|
        # @type self: BenchmarkInstance
        @abprof_settings.public_send(value.empty? ? name : "#{name}=", *value)
      end
    end
    alias_method :warmup, :burnin
    alias_method :p_value, :pvalue

    #: (String) -> void
    def report_command(command) = reports << command

    #: () { () -> void } -> void
    def report(&block) = reports << block

    #: (?options) -> void
    def run_burnin(_options = {}) = trials.burn_in

    #: (?options) -> void
    def run_one_trial(options = {})
      tested = trials.run_one
      return unless tested && options[:print_output]

      puts "Trial #{trials.count}, Welch's T-test p value: #{trials.p_value}   " \
        "(Guessed smaller: #{trials.lower})"
    end

    #: (?options) -> Trials::state
    def run_sampling(options = {})
      run_burnin
      puts "Beginning sampling from processes." if options[:print_output]
      @abprof_settings.max_trials.times do
        run_one_trial(options)
        break if trials.different? && trials.count >= @abprof_settings.min_trials
      end
      print_summary unless options[:no_print_summary]
      diverge if @abprof_settings.fail_on_divergence && !trials.different?
      trials.state
    end

    #: (?options) -> void
    def print_summary(_options = {})
      puts Summary.new(trials, reports, @abprof_settings.pvalue).lines
    end

    private

    #: () -> Trials
    def trials = (@abprof_trials ||= Trials.new(reports, @abprof_settings))

    #: () -> void
    def diverge
      warn "Measured P value of #{trials.p_value} is not below #{@abprof_settings.pvalue}: " \
        "no difference was found."
      exit 2
    end
  end

  # Samples when the program exits, unless the program failed or `:no_at_exit` is given.
  #
  #: (?options) { (BenchmarkInstance) [self: BenchmarkInstance] -> void } -> BenchmarkInstance
  def self.compare(options = {}, &block)
    instance = BenchmarkInstance.new
    instance.instance_eval(&block)
    count = instance.reports.size
    raise "A comparison needs exactly two reports, and this one has #{count}." unless count == 2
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
