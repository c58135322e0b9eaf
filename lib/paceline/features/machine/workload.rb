# frozen_string_literal: true

require "socket"
require "zlib"
require_relative "../../support/clock"
require_relative "../../support/text_file"
require_relative "../../system/host/proc_fs"
require_relative "encoder"
require_relative "meter"

module Paceline
  module Machine
    # The work of each SpeedTest. It runs as a process of its own, in the temporary folder,
    # and times itself, so that neither Ruby's start nor the setting up counts.
    class Workload
      MB = 1_048_576
      READ_MB = 64
      REQUEST = "GET / HTTP/1.1\r\nHost: localhost\r\n\r\n"
      RESPONSE = "HTTP/1.1 200 OK\r\nContent-Length: 1024\r\n\r\n#{"x" * 1024}".freeze #: String

      # @rbs @meter: Meter
      # @rbs @cores: Integer

      #: (Float, Integer) -> void
      def initialize(seconds, cores)
        @meter = Meter.new(seconds)
        @cores = cores
      end

      # Random bytes, as a file system may compress others.
      #
      #: () -> Hash[String, Float]
      def disk_write = append(Random.new(1).bytes(8 * MB), 32)

      #: () -> Hash[String, Float]
      def fsync = append(Random.new(1).bytes(4096), 65_536)

      #: () -> Hash[String, Float]
      def disk_read
        File.binwrite("read", Random.new(1).bytes(READ_MB * MB)) unless File.exist?("read")
        File.open("read", "r+b") do |file|
          file.fsync
          file.advise(:dontneed)
          buffer = "".b
          timed(READ_MB) { file.sysread(MB, buffer) }
        end
      end

      #: () -> Hash[String, Float]
      def gzip
        plain = text
        timed { Zlib.gzip(plain) }
      end

      #: () -> Hash[String, Float]
      def gunzip
        packed = Zlib.gzip(text)
        timed { Zlib.gunzip(packed).clear }
      end

      #: () -> Hash[String, Float]
      def encoder = @meter.measure { encode }

      #: () -> Hash[String, Float]
      def memory
        from = "a".b * (128 * MB)
        to = "b".b * (128 * MB)
        timed { to[0, to.bytesize] = from }
      end

      #: () -> Hash[String, Float]
      def syscalls = timed { 1000.times { Process.ppid } }

      # Ruby starts a program in one way for root and in another for other users. So xargs starts
      # them.
      #
      #: () -> Hash[String, Float]
      def spawn
        File.write("words", "x\n" * 19)
        timed { Kernel.system("xargs", "-n", "1", "true", in: "words", exception: true) }
      end

      #: () -> Hash[String, Float]
      def http
        listener = TCPServer.new("127.0.0.1", 0)
        client = TCPSocket.new("127.0.0.1", listener.local_address.ip_port)
        accepted = listener.accept
        server = Kernel.fork do
          client.close
          accepted.write(RESPONSE) while accepted.gets("\r\n\r\n")
        end
        accepted.close
        @meter.measure do
          count = @meter.repeat { 10.times { exchange(client) } }
          client.close
          Process.wait(server.to_i)
          count
        end
      end

      # The processes wait until a pipe closes, so that forking does not count.
      #
      #: () -> Hash[String, Float]
      def cores
        gate, opener = IO.pipe
        counts, sink = IO.pipe
        @cores.times do
          Kernel.fork do
            opener.close
            gate.read
            sink.syswrite("#{encode}\n")
            exit!(0)
          end
        end
        sink.close
        @meter.measure do
          opener.close
          done = counts.readlines
          Process.waitall
          raise "only #{done.size} of #{@cores} processes finished" unless done.size == @cores

          done.sum(&:to_i)
        end
      end

      private

      #: (TCPSocket) -> void
      def exchange(client)
        client.write(REQUEST)
        raise EOFError unless client.read(RESPONSE.bytesize)
      end

      #: (?Integer?) { () -> void } -> Hash[String, Float]
      def timed(most = nil, &unit) = @meter.measure { @meter.repeat(most, &unit) }

      #: (String, Integer) -> Hash[String, Float]
      def append(bytes, most)
        File.open("written", "wb") do |file|
          File.unlink("written")
          timed(most) { file.write(bytes) && file.fsync }
        end
      end

      #: () -> Integer
      def encode
        random = Random.new(1)
        blocks = Array.new(16) { Array.new(64) { random.rand * 255 - 128 } }
        @meter.repeat { blocks.each { |pixels| Encoder.encode(pixels) } }
      end

      # A quarter of a megabyte of made-up words, some far more common than others.
      #
      #: () -> String
      def text
        random = Random.new(1)
        words = Array.new(4096) { random.rand(1 << 36).to_s(36) }
        chosen = Array.new(40_000) { words.fetch((random.rand**4 * 4096).to_i) }
        chosen.join(" ").ljust(MB / 4)[0, MB / 4].to_s
      end
    end
  end
end
