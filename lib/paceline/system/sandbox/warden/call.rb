# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # A system call of a confined process, which waits until the warden has answered it.
      class Call
        RECEIVE = 0xc0502100
        SEND = 0xc0182101
        CONTINUE = 1
        PAGE = 4096
        NAMES = Linux::NUMBERS.invert.freeze #: Hash[Integer, Symbol]

        attr_reader :name #: Symbol
        attr_reader :arguments #: Array[Integer]

        # @rbs @listener: IO
        # @rbs @id: Integer
        # @rbs @thread: Integer

        # Waits for the next call.
        #
        #: (IO) -> void
        def initialize(listener)
          @listener = listener
          buffer = "\0".b * 80
          listener.ioctl(RECEIVE, buffer)
          numbers = buffer.unpack("QLx4lx12q6").map { |number| number.to_s.to_i }
          @id = numbers.fetch(0)
          @thread = numbers.fetch(1)
          @name = NAMES.fetch(numbers.fetch(2))
          @arguments = numbers.drop(3)
        end

        # Lets the call go on, or fails it with this errno.
        #
        #: (Integer?) -> void
        def answer(errno)
          @listener.ioctl(SEND, [@id, 0, -errno.to_i, errno ? 0 : CONTINUE].pack("QqlL"))
        end

        # An argument of the C type `int`. The upper half of its register is undefined.
        #
        #: (Integer) -> Integer
        def int(position) = ((arguments.fetch(position) + (1 << 31)) & 0xffffffff) - (1 << 31)

        # Bytes of the caller's memory.
        #
        #: (Integer, Integer) -> String
        def read(address, size)
          File.open("/proc/#{@thread}/mem", "rb") { |memory| memory.pread(size, address) }
        end

        #: (Integer) -> String
        def text(address) = read(address, PAGE).partition("\0").first

        # Turns a path of the caller's into one that the warden can open. A relative path starts at
        # the file descriptor `from`, and an empty path is that file itself.
        #
        #: (String, ?Integer) -> String
        def locate(path, from = Linux::AT_FDCWD)
          thread = "/proc/#{@thread}"
          return path.sub(%r{\A/proc/(thread-)?self/}, "#{thread}/") if path.start_with?("/")

          start = (from == Linux::AT_FDCWD) ? "#{thread}/cwd" : "#{thread}/fd/#{from}"
          path.empty? ? start : "#{start}/#{path}"
        end
      end
    end
  end
end
