# frozen_string_literal: true

require_relative "../abprof"
require_relative "../paceline"

module ABProf
  # One side of a comparison: a command or a block, and its last samples.
  class ABProcess
    attr_reader :last_run #: Array[Float]?
    attr_reader :last_iters #: Integer?

    # @rbs @command: untyped
    # @rbs @debug: untyped

    WORKSPACE = [] #: Array[Paceline::Sandbox::Workspace]

    # ABProf's processes have no owner that could close one, so all share a workspace until the exit.
    #
    #: () -> Paceline::Sandbox::Workspace
    def self.workspace
      WORKSPACE.first || Paceline::Sandbox::Workspace.new.tap do |opened|
        WORKSPACE << opened
        owner = Process.pid
        at_exit { WORKSPACE.shift&.close if Process.pid == owner }
      end
    end

    #: (untyped, ?Hash[Symbol, untyped]) -> void
    def initialize(command, options = {})
      @command = command
      @debug = options[:debug]
    end

    #: (Integer) -> Array[Float]
    def run_iters(count)
      debug("Running #{count} of #{@command.inspect}")
      @last_iters = count
      @last_run = measure(count)
    end

    #: (String) -> void
    def debug(text) = (warn(text) if @debug || ABProf.debug)

    #: () -> void
    def quit = nil

    #: () -> void
    def kill = quit

    private

    #: (Integer) -> Array[Float]
    def measure(count) = raise(NotImplementedError)

    #: () -> Array[String]
    def words = Paceline::Plan::CommandLine.all([@command], nil).fetch(0).resolve(Dir.pwd, ENV.fetch("PATH", ""))
  end
end
