# frozen_string_literal: true

module Paceline
  module Load
    # Runs a block in several processes at once. The first is this one.
    module Forks
      class << self
        #: (Integer) { (Integer) -> Hash[String, untyped] } -> Array[Hash[String, untyped]]
        def map(count, &work)
          children = {} #: Hash[Integer, IO]
          (1...count).each { |index| spawn(index, &work).then { |pid, pipe| children[pid] = pipe } }
          first = yield(0)
          children.each_key { |pid| Process.kill("TERM", pid) } if first["signal"]
          [first, *children.values.map { |pipe| receive(pipe) }]
        ensure
          children&.each do |pid, pipe|
            pipe.close
            Process.kill("KILL", pid)
            Process.wait(pid)
          end
        end

        private

        # A child must not run its parent's `ensure` blocks, hence `exit!`.
        #
        #: (Integer) { (Integer) -> Hash[String, untyped] } -> [Integer, IO]
        def spawn(index)
          reader, writer = IO.pipe.each(&:binmode)
          pid = Kernel.fork do
            Marshal.dump(yield(index), writer)
          rescue => error
            Marshal.dump({"error" => error.message}, writer)
          ensure
            exit!(0)
          end
          writer.close
          [pid.to_i, reader]
        end

        #: (IO) -> Hash[String, untyped]
        def receive(pipe)
          Marshal.load(pipe).tap { |result| raise Error, "A process of the load generator failed: #{result["error"]}" if result["error"] }
        rescue EOFError
          raise Error, "A process of the load generator was killed. Check the machine's memory, or lower --processes."
        end
      end
    end
  end
end
