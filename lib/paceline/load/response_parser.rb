# frozen_string_literal: true

module Paceline
  module Load
    # Reads one response from bytes as they arrive, by the framing rules of RFC 9112.
    class ResponseParser
      class Malformed < StandardError; end

      MAX_HEAD = 256 << 10
      MAX_BODY = 256 << 20
      STATUS_LINE = %r{\AHTTP/1\.[01] [1-5]\d\d[ \r]}n

      # @rbs @bodiless: bool
      # @rbs @buffer: String
      # @rbs @response: Response?
      # @rbs @state: Symbol
      # @rbs @left: Integer

      # The answer to a HEAD is `bodiless`, whatever its headers say.
      #
      #: (?bodiless: bool) -> void
      def initialize(bodiless: false)
        @bodiless = bodiless
        @buffer = "".b
        @state = :head
        @left = 0
      end

      # The response, once it is whole.
      #
      #: (String) -> Response?
      def feed(bytes)
        @buffer << bytes
        nil while @state != :done && advance
        @response if @state == :done
      end

      # The response, if the end of the connection completes it.
      #
      #: () -> Response?
      def close = (@response if @state == :until_close)

      # Whether the connection is fit for another request.
      #
      #: () -> bool
      def reusable? = @state == :done && @buffer.empty? && response.keep_alive?

      private

      #: () -> Response
      def response = @response || raise(Malformed, "no response has begun")

      # Moves on by one state, if the bytes for that are there.
      #
      #: () -> boolish
      def advance
        case @state
        when :head then take("\r\n\r\n")&.then { |head| begin_body(head << "\r\n") }
        when :sized then (@state = :done) if take_body
        when :chunk_size then take("\r\n")&.then { |line| begin_chunk(line) }
        when :chunk then (@state = :chunk_end) if take_body
        when :chunk_end
          take("\r\n")&.then do |rest|
            raise Malformed, "a chunk is longer than its size" unless rest.empty?

            @state = :chunk_size
          end
        when :trailer then take("\r\n")&.then { |line| @state = line.empty? ? :done : :trailer }
        when :until_close then reserve(@buffer.bytesize) && take_body && false
        end
      end

      #: (String) -> String?
      def take(ending)
        index = @buffer.index(ending)
        raise Malformed, "a header is longer than #{MAX_HEAD >> 10} KB" if (index || @buffer.bytesize) > MAX_HEAD
        return unless index

        taken = @buffer.byteslice(0, index)
        @buffer = @buffer.byteslice((index + ending.bytesize)..) || "".b
        taken
      end

      # Whether all the bytes that were announced have come.
      #
      #: () -> bool
      def take_body
        piece = @buffer.byteslice(0, @left).to_s
        response.body << piece
        @buffer = @buffer.byteslice(piece.bytesize..) || "".b
        (@left -= piece.bytesize).zero?
      end

      #: (String) -> Symbol
      def begin_body(head)
        raise Malformed, "the answer is not HTTP/1.1" unless head.match?(STATUS_LINE)

        @response = Response.new(head)
        @state = framing
      end

      #: () -> Symbol
      def framing
        return :head if response.status < 200
        return :done if @bodiless || response.status == 204 || response.status == 304

        coding = response.headers("transfer-encoding").last
        return coding.match?(/chunked\z/i) ? :chunk_size : :until_close if coding

        length, other = response.headers("content-length").flat_map { |value| value.split(/\s*,\s*/) }.uniq
        return :until_close unless length
        raise Malformed, "the Content-Length is not one number" if other || !length.match?(/\A\d+\z/)

        reserve(length.to_i)
        :sized
      end

      #: (String) -> Symbol
      def begin_chunk(line)
        size = line[/\A(\h+)[ \t]*(;|\z)/n, 1] or raise Malformed, "a chunk has no size"
        @state = reserve(size.to_i(16)).zero? ? :trailer : :chunk
      end

      #: (Integer) -> Integer
      def reserve(bytes)
        raise Malformed, "the body is larger than #{MAX_BODY >> 20} MB" if response.body.bytesize + bytes > MAX_BODY

        @left = bytes
      end
    end
  end
end
