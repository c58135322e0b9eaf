# frozen_string_literal: true

module Paceline
  module Load
    # Runs a load generator in several processes at once. The first is the current process.
    module Forks
      class << self
        #: (Integer) { (Integer) -> Totals } -> Array[Totals]
        def map(count, &generate)
          children = {} #: Hash[Integer, IO]
          (1...count).each do |index|
            pid, pipe = spawn(index, &generate)
            children[pid] = pipe
          end
          first = yield(0)
          children.each_key { |pid| Process.kill("TERM", pid) } if first.signal
          [first, *children.values.map { |pipe| receive(pipe) }]
        ensure
          children&.each do |pid, pipe|
            pipe.close
            Process.kill("KILL", pid)
            Process.wait(pid)
          end
        end

        private

        # The child sends its totals, or an error's message. It ends with `exit!`, as it must
        # not run its parent's `ensure` blocks.
        #
        #: (Integer) { (Integer) -> Totals } -> [Integer, IO]
        def spawn(index)
          reader, writer = IO.pipe.each(&:binmode)
          pid = Kernel.fork do
            Marshal.dump(yield(index), writer)
          rescue => error
            Marshal.dump(error.message, writer)
          ensure
            exit!(0)
          end
          writer.close
          [pid.to_i, reader]
        end

        #: (IO) -> Totals
        def receive(pipe)
          result = Marshal.load(pipe)
          return result if result.is_a?(Totals)

          raise Error.new("A process of the load generator failed: #{result}", code: :system_error)
        rescue EOFError
          raise Error.new("A process of the load generator was killed.", code: :system_error,
            remedy: "Check the machine's memory, or lower --processes.")
        end
      end
    end
  end
end
