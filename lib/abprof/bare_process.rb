# frozen_string_literal: true

require_relative "process"

module ABProf
  # A command that is started for each iteration, or a block that is called in this process.
  class ABBareProcess < ABProcess
    # @rbs self.@stopwatch: Paceline::Sandbox::Stopwatch?

    #: () -> Paceline::Sandbox::Stopwatch
    def self.stopwatch = (@stopwatch ||= Paceline::Sandbox::Stopwatch.new(ABProcess.workspace))

    private

    #: (Integer) -> Array[Float]
    def measure(count)
      command = @command
      Array.new(count) { command.is_a?(String) ? launch : call(command) }
    end

    #: (^() -> void) -> Float
    def call(block)
      began = Paceline::Clock.now
      block.call
      Paceline::Clock.now - began
    end

    #: () -> Float
    def launch
      stopwatch = ABBareProcess.stopwatch
      used = stopwatch.time(words, env: ENV.to_h, dir: Dir.pwd, timeout: nil) do |how|
        raise Paceline::Error, "`#{@command}` #{how}"
      end
      used.seconds
    end
  end
end
