# frozen_string_literal: true

require "optparse"
require_relative "benchmark_dsl"

module ABProf
  # The executables `abprof` and `abcompare`, with ABProf's flags and exit statuses.
  class Command
    USAGE_STATUS = 255
    FLAGS = {
      debug: ["-d", "--[no-]debug", "Trace the controller and the workers"],
      bare: ["-b", "--[no-]bare",
        "Start the command for each iteration (the default of abcompare)"],
      pvalue: ["-p", "--pvalue=P", Float, "The threshold (default 0.05)"],
      burnin: ["-u", "--burnin=N", Integer, "Untimed iterations (default 10)"],
      min_trials: ["-m", "--min-trials=N", Integer, "Trials before an early stop (default 1)"],
      max_trials: ["-a", "--max-trials=N", Integer, "Trials at most (default 20)"],
      iters_per_trial: ["-i", "--iters-per-trial=N", Integer,
        "Iterations of each side in a trial (default 10)"],
      fail_on_divergence: ["-f", "--[no-]fail-on-divergence",
        "Exit with 2 if no difference was found"],
      static_order: ["-s", "--[no-]static-order", "Always run the first command first"]
    }.freeze #: Hash[Symbol, Array[untyped]]

    # @rbs @name: String
    # @rbs @benchmark: BenchmarkInstance
    # @rbs @print_samples: bool

    #: (String, bare: bool) -> void
    def initialize(name, bare:)
      @name = name
      @benchmark = BenchmarkInstance.new
      @benchmark.public_send(:bare, bare)
      @print_samples = false
    end

    # Returns the exit status.
    #
    #: (Array[String]) -> Integer
    def call(arguments)
      commands = parser.parse(arguments)
      return sample(commands) if commands.size == 2

      puts "Give exactly two commands, each in quotes. See `#{@name} --help`."
      USAGE_STATUS
    rescue OptionParser::ParseError => error
      complain("#{error.message}. See `#{@name} --help`.", USAGE_STATUS)
    rescue BadSetting => error
      complain(error.message, USAGE_STATUS)
    rescue Paceline::Error => error
      complain(error.message, 1)
    rescue Interrupt
      complain("Interrupted.", 130)
    end

    private

    #: () -> OptionParser
    def parser
      parser = OptionParser.new("Usage: #{@name} [options] 'COMMAND 1' 'COMMAND 2'")
      parser.version = Abprof::VERSION
      FLAGS.each { |name, flag| parser.on(*flag) { |value| @benchmark.public_send(name, value) } }
      parser.on("-r", "--[no-]print-samples", "Print all samples at the end") do |value|
        @print_samples = value
      end
      parser
    end

    #: (Array[String]) -> Integer
    def sample(commands)
      commands.each { |command| @benchmark.report_command(command) }
      state = @benchmark.run_sampling({print_output: true})
      return 0 unless @print_samples

      state[:samples].each.with_index(1) { |own, side| puts "Samples for P#{side}: #{own.inspect}" }
      0
    end

    #: (String, Integer) -> Integer
    def complain(message, status)
      warn "#{@name}: #{message}"
      status
    end
  end
end
