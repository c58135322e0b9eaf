# frozen_string_literal: true

module PacelineProbe
  # Linux's perf samples the native stack. Paceline reads the file that it writes.
  class PerfSampler < Sampler
    KINDS["perf"] = self

    # Interpreters have no frame pointers, so this many bytes of stack are kept to unwind.
    STACK = 16_384

    # @rbs @path: String
    # @rbs @orders: IO
    # @rbs @answers: IO

    # A shell starts it and exits, so that the app has no extra child to wait for.
    #
    #: () -> void
    def start
      @path = File.join(@options["folder"], "#{Process.pid}-#{(now * 1000).to_i}.perf")
      orders, @orders = IO.pipe
      @answers, answers = IO.pipe
      files = {:in => File::NULL, 3 => orders, 4 => answers} #: untyped
      files[[:out, :err]] = "#{@path}.log"
      Process.wait(Kernel.spawn("/bin/sh", "-c", '"$@" &', "sh", *command, files)) # steep:ignore
      [orders, answers].each(&:close)
      unless order("enable")
        raise Refused, "perf did not start: #{File.read("#{@path}.log").split.join(" ")[0, 300]}"
      end
    end

    #: () -> Hash[String, untyped]
    def finish
      super.merge("perf" => @path)
    end

    private

    # It samples by the clock, because most virtual machines lack the CPU's own counters.
    #
    #: () -> Array[String]
    def command
      microseconds = (@options["interval"] * 1e6).round
      [@options["program"], "record", "--event", "cpu-clock", "--count", microseconds.to_s,
        "--call-graph", "dwarf,#{STACK}", "--no-buildid", "--no-buildid-cache",
        "--delay=-1", "--control", "fd:3,4",
        "--pid", Process.pid.to_s, "--output", @path]
    end

    #: (String) -> String?
    def order(word)
      @orders.write("#{word}\n")
      @answers.gets
    rescue Errno::EPIPE
      nil
    end

    # Its file is whole once it has ended, which closes the pipe.
    #
    #: () -> void
    def stop
      order("stop")
      @answers.read
      [@orders, @answers].each(&:close)
    end
  end
end
