# frozen_string_literal: true

require "io/wait"
require "json"

module Paceline
  module Subjects
    # Paceline's end of ABProf's line protocol, with one process that runs batches of iterations.
    class WorkerConnection
      # `values` are the worker's own samples. It has none if it leaves the timing to us.
      Reply = Struct.new(
        :start, #: Float
        :seconds, #: Float
        :values, #: Array[Float]?
        :allocations #: Integer?
      )

      REPLY = /\A(OK\z|NOT OK\z|VALUES?\b)/
      LONGEST_LINE = 16 << 20
      FORKING = Mutex.new

      attr_reader :child #: Sandbox::Child

      # @rbs @name: String
      # @rbs @timeout: Float?
      # @rbs @input: IO
      # @rbs @output: IO
      # @rbs @unread: String
      # @rbs @other_line: String?

      # The block starts the process on its ends of the pipes. Only one starts at a time, so that
      # a fork does not inherit another worker's ends.
      #
      #: (String, Float?) { (IO, IO) -> Sandbox::Child } -> void
      def initialize(name, timeout)
        @name = name
        @timeout = timeout
        @unread = "".b
        FORKING.synchronize do
          reader, @input = IO.pipe
          @output, writer = IO.pipe
          @child = yield(reader, writer)
        ensure
          [reader, writer].compact.each(&:close)
        end
      end

      #: (Integer) -> Reply
      def ask(iterations)
        drain
        reply = Reply.new(Clock.now, 0.0, nil, nil)
        @input.write("ITERS #{iterations}\n")
        line = await(reply)
        reply.seconds = Clock.now - reply.start
        fail!("answered NOT OK") if line == "NOT OK"
        reply.values = values(line) unless line == "OK"
        reply
      rescue Errno::EPIPE
        died
      end

      # The worker gets a moment to exit by itself, so that its exit handlers run.
      #
      #: () -> void
      def close
        return if @input.closed?

        @input.write_nonblock("QUIT\n", exception: false)
        await_exit
      rescue Errno::EPIPE
        nil
      ensure
        child.stop
        [@input, @output].each(&:close)
      end

      private

      #: (Reply) -> String
      def await(reply)
        deadline = @timeout&.+(reply.start)
        loop do
          line = next_line(deadline) || fail!(timeout_complaint)
          return line if line.match?(REPLY)

          if line.start_with?("ALLOCATED ")
            reply.allocations = line.split.last.to_i
          elsif !line.empty?
            @other_line = line
          end
        end
      end

      # An extra answer would be taken for the next batch's, which would then seem to take no time.
      #
      #: () -> void
      def drain
        more = @output.read_nonblock(LONGEST_LINE, exception: false) if @output.wait_readable(0)
        @unread << more if more.is_a?(String)
        return unless @unread.lines.any? { |line| line.strip.match?(REPLY) }

        fail!("answered more than once to one ITERS")
      end

      #: (Float?) -> String?
      def next_line(deadline)
        until (length = @unread.index("\n"))
          left = deadline&.-(Clock.now)
          return if left&.negative?
          return unless @output.wait_readable(left)

          @unread << @output.readpartial(1 << 16)
          fail!("wrote a line of over #{LONGEST_LINE >> 20} MB") if @unread.bytesize > LONGEST_LINE
        end
        Utf8.scrub(@unread.slice!(0, length.to_i + 1).to_s).strip
      rescue EOFError
        died
      end

      #: (String) -> Array[Float]
      def values(line)
        word, _, text = line.partition(/\s+/)
        found = (word == "VALUES") ? JSON.parse(text) : [Float(text)]
        raise ArgumentError unless found.is_a?(Array) && found.any?
        raise ArgumentError unless found.all? { |value| value.is_a?(Numeric) && value.finite? }

        found.map(&:to_f)
      rescue JSON::ParserError, ArgumentError
        fail!("answered `#{line[0, 80]}`. VALUE takes a number, and VALUES a JSON list of numbers")
      end

      #: () -> String
      def timeout_complaint
        line = @other_line&.slice(0, 80)
        protocol = "Its last line was `#{line}`, and an answer is OK, VALUE or VALUES. " if line
        "gave no answer within #{"%g" % @timeout} s. #{protocol}" \
          "Raise the timeout if it needs longer, and see that it flushes its output"
      end

      #: () -> void
      def await_exit = Clock.wait_until(Sandbox::Child::GRACE, every: 0.001) { child.status }

      #: () -> bot
      def died
        await_exit
        fail!("#{child.status ? child.ending : "closed its output"} before it had answered")
      end

      #: (String) -> bot
      def fail!(what)
        log = "\n#{child.log.account}" if File.size?(child.log.path)
        raise Error.new("The worker #{@name} #{what}.#{log}", code: :worker_failed)
      end
    end
  end
end
