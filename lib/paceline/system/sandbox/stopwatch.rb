# frozen_string_literal: true

require "io/wait"
require "rbconfig"

module Paceline
  module Sandbox
    # Runs one command at a time, and tells how long it took and what it used. All
    # variants share one, so that all start from the same parent.
    class Stopwatch
      # What the last command wrote, where that was kept.
      attr_reader :output #: String
      attr_reader :errors #: String

      # @rbs @workspace: Workspace
      # @rbs @keeper: [Child, IO, IO]?

      #: (Workspace) -> void
      def initialize(workspace)
        @workspace = workspace
        @output, @errors = %w[out err].map { |name| File.join(workspace.dir, "stopwatch.#{name}") } #: [String, String]
        workspace.at_close { stop }
      end

      # Timekeeper's answer. The block is told how the command failed, if it did.
      #
      #: (Array[String], env: Hash[String, String], dir: String, timeout: Float?, ?keep: bool) { (String) -> bot } -> Hash[String, untyped]
      def time(words, env:, dir:, timeout:, keep: false)
        _, jobs, answers = keeper
        jobs.write(Marshal.dump({"words" => words, "env" => env, "dir" => dir, "out" => keep ? output : File::NULL, "err" => errors}))
        unless answers.wait_readable(timeout)
          stop
          yield "did not end within #{"%g" % timeout} s. Raise --timeout if it needs longer.#{account(keep)}"
        end
        Marshal.load(answers).tap { |answer| failure(answer)&.then { |how| yield "#{how}.#{account(keep)}" } }
      rescue EOFError, Errno::EPIPE
        stop
        yield "ended the process that timed it, or that did not start.#{account(keep)}"
      end

      # Ends whatever the commands have left running.
      #
      #: () -> void
      def stop
        child, jobs, answers = @keeper
        [jobs, answers].compact.each(&:close)
        child&.stop("KILL")
        @keeper = nil
      end

      private

      #: () -> [Child, IO, IO]
      def keeper = (@keeper ||= start)

      #: () -> [Child, IO, IO]
      def start
        (theirs, jobs), (answers, ours) = IO.pipe, IO.pipe
        paths = Gem::Specification.find_by_name("ffi").full_require_paths
        command = [RbConfig.ruby, "--disable-gems", *paths.map { |path| "-I#{path}" }, "-r#{__dir__}/stopwatch_process.rb",
          "-e", "Paceline::Sandbox::StopwatchProcess.new.serve(IO.new(3), IO.new(4))"]
        child = @workspace.spawn(command, env: ENV.slice("LD_LIBRARY_PATH"), dir: "/", log: errors, pipes: {3 => theirs, 4 => ours})
        [theirs, ours].each(&:close)
        [child, jobs.binmode, answers.binmode]
      end

      #: (Hash[String, untyped]) -> String?
      def failure(answer)
        return "could not be started: #{Error.reason(SystemCallError.new("", answer["errno"]))}. A script needs a #! line" if answer["errno"]

        code, signal = answer.fetch("status").divmod(256)
        return "was ended by SIG#{Signal.signame(signal & 127)}" unless signal.zero?

        "exited with status #{code}#{", which a shell gives for a program that it does not find" if code == 127}" unless code.zero?
      end

      #: (bool) -> String
      def account(keep)
        said = (keep ? [errors, output] : [errors]).find { |path| File.size?(path) }
        said ? "\n#{Log.new(said).account.sub("its log", "its output")}" : ""
      end
    end
  end
end
