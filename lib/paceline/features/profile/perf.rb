# frozen_string_literal: true

require "open3"

module Paceline
  module Profile
    # Finds Linux's perf, and reads what it recorded.
    module Perf
      CHECK = %w[stat --event cpu-clock /bin/sh -c :].freeze #: Array[String]
      SCRIPT = %w[
        script --no-inline --max-stack 512 --fields comm,period,ip,sym,dso
      ].freeze #: Array[String]
      HEAD = /\A\s*(.*?)\s+(\d+)\s*\z/
      FRAME = /\A\s+\h+ (.*) \((.*)\)\z/

      class << self
        # The path of perf. Raises if it is missing, or does not work on this machine.
        #
        #: () -> String
        def program
          path = Sandbox::Executable.find("perf")
          unless path
            raise Error.new("--native needs Linux's perf, which is not on the PATH.",
              code: :missing_program, flag: "--native", remedy: "On Debian, install linux-perf.")
          end

          output, status = Open3.capture2e(path, *CHECK)
          return path if status.success?

          raise Error.new("perf cannot watch a process here: #{output.split.join(" ")[0, 200]}\n",
            code: :profiler_failed,
            remedy: "Set the sysctl kernel.perf_event_paranoid to 2 or less; " \
              "a container needs CAP_PERFMON.")
        end

        # The file holds pieces of the app's memory, so it is deleted as soon as it is read.
        #
        #: (String, String) -> Sandbox::Channel::message
        def read(program, path)
          offline = {"DEBUGINFOD_URLS" => ""}
          output, errors, status = Open3.capture3(offline, program, *SCRIPT, "--input", path)
          return parse(output) if status.success?

          raise Error.new("perf cannot read its own recording: #{errors.scrub.strip[0, 300]}\n",
            code: :profiler_failed, remedy: "Try again with a longer --round-time.")
        ensure
          FileUtils.rm_f(path)
        end

        # Returns the form that the probe records. Each paragraph of the text has a thread and
        # its nanoseconds, and then a stack with the innermost frame first.
        #
        #: (String) -> Sandbox::Channel::message
        def parse(text)
          frames = {} #: Hash[Array[String?], Integer]
          nodes = {} #: Hash[Array[Integer], Integer]
          samples = Utf8.scrub(text).split("\n\n").filter_map do |paragraph|
            head, *stack = paragraph.lines(chomp: true).reject(&:empty?)
            thread, period = head.to_s.match(HEAD)&.captures
            callers = stack.reverse.filter_map { |line| frame(line) }
            node = callers.reduce(Model::ROOT) do |parent, frame|
              func = (frames[frame] ||= frames.size)
              nodes[[parent, func, 0]] ||= nodes.size
            end
            [node, thread, "running", period.to_f / 1e6, 1] if period
          end
          {"frames" => frames.keys, "nodes" => nodes.keys.flatten, "samples" => samples}
        end

        private

        # A stripped library has no names for its inner functions.
        #
        #: (String) -> Array[String?]?
        def frame(line)
          symbol, path = line.match(FRAME)&.captures
          return unless symbol && path && path != "[unknown]"

          library = File.basename(path).sub(/\Aperf-\d+\.map\z/, "(machine code of the JIT)")
          [(symbol == "[unknown]") ? "(in #{library})" : symbol, library, nil]
        end
      end
    end
  end
end
