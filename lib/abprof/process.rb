# frozen_string_literal: true

require_relative "../abprof"
require_relative "../paceline"

module ABProf
  # @rbs!
  #   type options = Hash[Symbol, boolish]

  # One side of a comparison: a command or a block, and its last samples.
  class ABProcess
    # @rbs!
    #   type command = String | ^() -> void

    attr_reader :last_run #: Array[Float]?
    attr_reader :last_iters #: Integer?

    # @rbs @command: command
    # @rbs @debug: boolish

    # @rbs self.@workspace: Paceline::Sandbox::Workspace?

    # ABProf's interface has no call to close a workspace, so all processes share one until exit.
    #
    #: () -> Paceline::Sandbox::Workspace
    def self.workspace
      @workspace ||= begin
        owner = Process.pid
        at_exit { close_workspace if Process.pid == owner }
        Paceline::Sandbox::Workspace.new
      end
    end

    #: () -> void
    def self.close_workspace
      @workspace&.close
      @workspace = nil
    end
    private_class_method :close_workspace

    #: (command, ?options) -> void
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
    def words
      line = Paceline::Plan::CommandLine.all([@command.to_s], nil).fetch(0)
      line.resolve(Dir.pwd, ENV.fetch("PATH", ""))
    end
  end
end
