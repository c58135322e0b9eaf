# frozen_string_literal: true

require "io/wait"
require "rbconfig"

module Paceline
  module Sandbox
    # Runs one command at a time, and reports how long it took and what it used. All variants share
    # one, so that all commands have the same parent process.
    class Stopwatch
      # The files with the last command's output. `output` is written only with `keep`.
      attr_reader :output #: String
      attr_reader :errors #: String

      # @rbs @workspace: Workspace
      # @rbs @process: [Child, IO, IO]?

      #: (Workspace) -> void
      def initialize(workspace)
        @workspace = workspace
        @output = File.join(workspace.dir, "stopwatch.out")
        @errors = File.join(workspace.dir, "stopwatch.err")
        workspace.at_close { stop }
      end

      # If the command fails, the block gets the reason and must raise. `if_slow` is the remedy
      # that follows the reason after a timeout.
      #
      #: (Array[String], env: Hash[String, String], dir: String, timeout: Float?, ?keep: bool,
      #    ?if_slow: String?) { (String) -> bot } -> Timing
      def time(words, env:, dir:, timeout:, keep: false, if_slow: nil)
        _, jobs, answers = @process ||= start
        job = StopwatchProcess::Job.new(words, env, dir, keep ? output : File::NULL, errors)
        jobs.write(Marshal.dump(job))
        unless answers.wait_readable(timeout)
          stop
          reason = ["did not end within #{"%g" % timeout} s.", if_slow].compact.join(" ")
          yield "#{reason}#{account(keep)}"
        end
        answer = Marshal.load(answers)
        reason = answer.is_a?(Timing) ? failure(answer.status) : not_started(answer)
        yield "#{reason}.#{account(keep)}" if reason
        answer
      rescue EOFError, Errno::EPIPE
        stop
        yield "ended the process that timed it, or that did not start.#{account(keep)}"
      end

      # Ends whatever the commands have left running.
      #
      #: () -> void
      def stop
        child, jobs, answers = @process
        [jobs, answers].compact.each(&:close)
        child&.stop("KILL")
        @process = nil
      end

      private

      #: () -> [Child, IO, IO]
      def start
        their_jobs, jobs = IO.pipe
        answers, their_answers = IO.pipe
        pipes = {3 => their_jobs, 4 => their_answers}
        env = ENV.slice("LD_LIBRARY_PATH")
        child = @workspace.spawn(command, env: env, dir: "/", log: errors, pipes: pipes)
        pipes.each_value(&:close)
        [child, jobs.binmode, answers.binmode]
      end

      #: () -> Array[String]
      def command
        ffi = Gem::Specification.find_by_name("ffi").full_require_paths.map { |path| "-I#{path}" }
        [
          RbConfig.ruby, "--disable-gems", *ffi, "-r#{__dir__}/stopwatch_process.rb",
          "-e", "Paceline::Sandbox::StopwatchProcess.new.serve(IO.new(3), IO.new(4))"
        ]
      rescue Gem::MissingSpecError
        raise Error.new("Timing a command needs the gem ffi, which is not installed.",
          code: :missing_program, remedy: "Install a C compiler and make, and try again.")
      end

      #: (Integer) -> String
      def not_started(errno)
        reason = Error.reason(SystemCallError.new("", errno))
        "could not be started: #{reason}. A script needs a #! line"
      end

      #: (Integer) -> String?
      def failure(status)
        code, signal = status.divmod(256)
        return "was ended by SIG#{Signal.signame(signal & 127)}" unless signal.zero?
        return if code.zero?

        meaning = ", which a shell gives for a program that it does not find" if code == 127
        "exited with status #{code}#{meaning}"
      end

      #: (bool) -> String
      def account(keep)
        said = (keep ? [errors, output] : [errors]).find { |path| File.size?(path) }
        said ? "\n#{Log.new(said).account("output")}" : ""
      end
    end
  end
end
