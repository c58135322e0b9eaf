# frozen_string_literal: true

require_relative "process"

module ABProf
  # A worker that speaks the line protocol. After `quit`, the next batch starts it anew.
  class ABHarnessProcess < ABProcess
    TIMEOUT = 600.0

    # @rbs @connection: Paceline::Subjects::WorkerConnection?

    #: () -> void
    def quit
      @connection&.close
      @connection = nil
    end

    private

    #: (Integer) -> Array[Float]
    def measure(count)
      reply = (@connection ||= start).ask(count)
      reply.values || [reply.seconds]
    end

    #: () -> Paceline::Subjects::WorkerConnection
    def start
      if @command.respond_to?(:call)
        raise Paceline::InputError, "`report` with a block needs `bare true`. Add that line."
      end

      env = Paceline::Subjects::Worker.with_library(ENV.to_h)
      env = env.merge("ABDEBUG" => (@debug || ABProf.debug) ? "true" : "false")
      workspace = ABProcess.workspace
      Paceline::Subjects::WorkerConnection.new("`#{@command}`", TIMEOUT) do |input, output|
        workspace.spawn(words, env: env, dir: Dir.pwd, log: File.join(workspace.dir, "unused.log"),
          pipes: {0 => input, 1 => output, 2 => $stderr})
      end
    end
  end
end
