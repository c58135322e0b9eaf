# frozen_string_literal: true

require "open3"

module Paceline
  module Profile
    # Finds Linux's perf, and reads what it recorded.
    module Perf
      HEAD = /\A\s*(.*?)\s+(\d+)\s*\z/
      FRAME = /\A\s+\h+ (.*) \((.*)\)\z/

      class << self
        # Its path, once it is seen to work here.
        #
        #: () -> String
        def program
          path = Sandbox::Executable.find("perf")
          raise Error, "--native needs Linux's perf, which is not on the PATH. On Debian, install linux-perf." unless path

          output, status = Open3.capture2e(path, "stat", "--event", "cpu-clock", "/bin/sh", "-c", ":")
          return path if status.success?

          raise Error, "perf cannot watch a process here: #{output.split.join(" ")[0, 200]}\n" \
            "Set the sysctl kernel.perf_event_paranoid to 2 or less; a container needs CAP_PERFMON."
        end

        # The file holds pieces of the app's stack, so it goes as soon as it is read.
        #
        #: (String, String) -> Hash[String, untyped]
        def read(program, path)
          output, errors, status = Open3.capture3({"DEBUGINFOD_URLS" => ""}, program, "script", "--input", path, "--no-inline",
            "--max-stack", "512", "--fields", "comm,period,ip,sym,dso")
          return parse(output) if status.success?

          raise Error, "perf cannot read its own recording: #{errors.scrub.strip[0, 300]}\nTry again with a longer --round-time."
        ensure
          FileUtils.rm_f(path)
        end

        # Each paragraph is a thread and its nanoseconds, and then a stack from the inside out.
        #
        #: (String) -> Hash[String, untyped]
        def parse(text)
          frames = {} #: Hash[Array[untyped], Integer]
          nodes = {} #: Hash[Array[Integer], Integer]
          samples = Utf8.scrub(text).split("\n\n").filter_map do |paragraph|
            head, *stack = paragraph.lines(chomp: true).reject(&:empty?)
            thread, period = head.to_s.match(HEAD)&.captures
            node = stack.filter_map { |line| frame(line) }.reverse.reduce(Model::ROOT) do |parent, frame|
              func = frames[frame] || (frames[frame] = frames.size)
              nodes[[parent, func, 0]] ||= nodes.size
            end
            [node, thread, "running", period.to_f / 1e6, 1] if period
          end
          {"frames" => frames.keys, "nodes" => nodes.keys.flatten, "samples" => samples}
        end

        private

        # A stripped library has no names for its inner functions.
        #
        #: (String) -> Array[untyped]?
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
