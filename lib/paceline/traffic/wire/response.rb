# frozen_string_literal: true

require "zlib"

module Paceline
  module Wire
    # An HTTP response. Most headers are never needed, so each is looked up only when asked for.
    class Response
      # The rest of a longer body is only counted.
      MAX_KEPT_BYTES = 8 << 20

      NO_VALUES = [] #: Array[String]
      NO_VALUES.freeze
      EMPTY = "".b.freeze

      # These are binary like the head. With two encodings, Ruby would first scan the whole head.
      LINE_FEED = "\n".b.freeze
      ENCODING_HEADER = "-encoding:".b.freeze
      CLOSE = "close".b.freeze
      LINE_STARTS = Hash.new do |starts, name|
        starts[name] = "\n#{name}:".b.freeze
      end #: Hash[String, String]

      SPACE = " ".ord
      TAB = "\t".ord
      ZERO = "0".ord

      attr_reader :status #: Integer

      # The size of the body as it was sent.
      attr_reader :bytes #: Integer

      # @rbs @head: String
      # @rbs @lowercase: String
      # @rbs @encoded: bool
      # @rbs @content: String
      # @rbs @body: String?

      # `head` is the status line and the headers, each with its line ending.
      #
      #: (String) -> void
      def initialize(head)
        @head = head
        @lowercase = head.downcase
        @encoded = @lowercase.include?(ENCODING_HEADER)
        @status = head.byteslice(9, 3).to_i
        @content = EMPTY
        @bytes = 0
      end

      # Adds to the body. The caller must not change the piece afterwards.
      #
      #: (String) -> void
      def <<(piece)
        if @bytes == 0
          @content = piece
        elsif @bytes < MAX_KEPT_BYTES
          @content << piece
        end
        @bytes += piece.bytesize
      end

      # The body, decompressed. If that fails, the first call raises a Failure, and later
      # calls return the bytes as they came.
      #
      #: () -> String
      def body
        @body || begin
          @body = @content
          @body = compressed? ? inflate : @content
        end
      end

      # The first header with that lower-case name.
      #
      #: (String) -> String?
      def header(name)
        line_start = LINE_STARTS[name]
        index = @lowercase.index(line_start)
        value_at(index + line_start.bytesize) if index
      end

      #: (String) -> Array[String]
      def headers(name)
        line_start = LINE_STARTS[name]
        index = @lowercase.index(line_start)
        return NO_VALUES unless index

        values = [] #: Array[String]
        while index
          index += line_start.bytesize
          values << value_at(index)
          index = @lowercase.index(line_start, index)
        end
        values
      end

      #: () -> Array[String]
      def cookies = headers("set-cookie")

      #: () -> String?
      def transfer_encoding = (headers("transfer-encoding").last if @encoded)

      #: () -> bool
      def html?
        type = header("content-type")
        return false unless type

        type.start_with?("text/html") || type.match?(%r{text/html|xhtml}ni)
      end

      #: () -> bool
      def keep_alive?
        return false if @lowercase.include?(CLOSE) && headers("connection").any?(/close/ni)

        http10? ? headers("connection").any?(/keep-alive/ni) : true
      end

      private

      #: () -> bool
      def http10? = @head.getbyte(7) == ZERO

      # A line that starts with a space or a tab continues the value.
      #
      #: (Integer) -> String
      def value_at(start)
        finish = @head.index(LINE_FEED, start) || @head.bytesize
        value = @head.byteslice(start, finish - start).to_s
        following = @head.getbyte(finish + 1)
        value = unfold(start) if following == SPACE || following == TAB
        value.strip!
        value
      end

      #: (Integer) -> String
      def unfold(start) = @head.byteslice(start..).to_s.gsub(/\r?\n[ \t]+/n, " ")[/.*/n].to_s

      #: () -> bool
      def compressed?
        return false unless @encoded && @bytes > 0

        (headers("content-encoding") + headers("transfer-encoding")).any?(/gzip|deflate/ni)
      end

      # Stops at MAX_KEPT_BYTES, as a small body can decompress to gigabytes.
      #
      #: () -> String
      def inflate
        stream = Zlib::Inflate.new(Zlib::MAX_WBITS + 32)
        plain = "".b
        stream.inflate(@content) do |piece|
          plain << piece
          return plain if plain.bytesize >= MAX_KEPT_BYTES
        end
        raise Zlib::BufError, "it ends too early" unless stream.finished? || @bytes > MAX_KEPT_BYTES

        plain
      rescue Zlib::Error => error
        raise Failure.new("the compressed body is broken: #{error.message}", :protocol)
      ensure
        stream&.reset
        stream&.close
      end
    end
  end
end
