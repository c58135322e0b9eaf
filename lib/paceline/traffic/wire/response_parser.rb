# frozen_string_literal: true

module Paceline
  module Wire
    # Reads responses from bytes as they arrive, by the framing rules of RFC 9112.
    class ResponseParser
      class Malformed < StandardError; end

      # All of a response's heads and trailers together, and any one line.
      MAX_HEAD = 256 << 10
      MAX_BODY = 1 << 30
      STATUS_LINE = %r{\AHTTP/1\.[01] [1-9]\d\d[ \r\n]}n

      # @rbs @bodiless: bool
      # @rbs @buffer: String
      # @rbs @at: Integer
      # @rbs @response: Response?
      # @rbs @state: Symbol
      # @rbs @left: Integer
      # @rbs @head_bytes: Integer
      # @rbs @reusable: bool

      # The answer to a HEAD is `bodiless`, whatever its headers say.
      #
      #: (?bodiless: bool) -> void
      def initialize(bodiless: false)
        @buffer = "".b
        @at = @left = @head_bytes = 0
        @reusable = false
        reset(bodiless)
      end

      # Gets ready for the next response.
      #
      #: (bool) -> void
      def reset(bodiless)
        @bodiless = bodiless
        @state = :new
      end

      # The response, once it is whole.
      #
      #: (String) -> Response?
      def feed(bytes)
        (@state == :new) ? begin_response(bytes) : append(bytes)
        nil while @state != :done && advance
        end_response if @state == :done
      end

      # The response, if the end of the connection completes it.
      #
      #: () -> Response?
      def close = (@response if @state == :until_close)

      # Whether the connection is fit for another request.
      #
      #: () -> bool
      def reusable? = @state == :done && @reusable

      private

      #: () -> Response
      def response = @response || raise(Malformed, "no response has begun")

      # The bytes are copied, as the caller reads into them again.
      #
      #: (String) -> void
      def begin_response(bytes)
        @buffer = Response::EMPTY + bytes
        @at = @head_bytes = 0
        @state = :head
      end

      #: (String) -> void
      def append(bytes)
        if @at == @buffer.bytesize
          @buffer.clear
        elsif @at > 0
          @buffer = @buffer.byteslice(@at..).to_s
        end
        @buffer << bytes
        @at = 0
      end

      #: () -> Response
      def end_response
        @reusable = @at == @buffer.bytesize && response.keep_alive?
        @buffer.clear
        @at = 0
        response
      end

      # Moves on by one state, if the bytes for that are there.
      #
      #: () -> boolish
      def advance
        case @state
        when :head then (head = take_head) && begin_body(head)
        when :sized then (@state = :done) if take_body
        when :chunk_size then (line = take_line) && begin_chunk(line)
        when :chunk then (@state = :chunk_end) if take_body
        when :chunk_end then (line = take_line) && end_chunk(line)
        when :trailer then (line = take_line) && (@state = line.empty? ? :done : count_head(line.bytesize) && :trailer)
        when :until_close then reserve(@buffer.bytesize - @at) && take_body && false
        end
      end

      #: () -> String?
      def take_head
        index = @buffer.index("\n\r\n", @at)
        head = @buffer.byteslice(@at, index + 1 - @at) if index
        return take_odd_head if head.nil? || head.include?("\n\n")

        count_head(head.bytesize)
        @at += head.bytesize + 2
        head
      end

      # One that is not all there yet, or whose lines end in a bare line feed.
      #
      #: () -> String?
      def take_odd_head
        foreign!(@buffer.byteslice(@at, 40).to_s) unless "HTTP/".start_with?(@buffer.byteslice(@at, 5).to_s)

        index = @buffer.index("\n\n", @at) or return check_length(@buffer.bytesize - @at - 1)
        count_head(index + 1 - @at)
        take(index + 1).tap { @at += 1 }
      end

      #: () -> String?
      def take_line
        index = @buffer.index("\n", @at)
        check_length((index || @buffer.bytesize) - @at)
        take(index + 1).chomp! if index
      end

      #: (Integer) -> String
      def take(finish)
        taken = @buffer.byteslice(@at, finish - @at).to_s
        @at = finish
        taken
      end

      # Whether all the bytes that were announced have come.
      #
      #: () -> bool
      def take_body
        piece = take([@at + @left, @buffer.bytesize].min)
        response << piece
        (@left -= piece.bytesize).zero?
      end

      #: (Integer) -> Integer
      def count_head(bytes) = check_length(@head_bytes += bytes) || bytes

      #: (Integer) -> nil
      def check_length(bytes)
        raise Malformed, "the headers are longer than #{MAX_HEAD >> 10} KB" if bytes > MAX_HEAD
      end

      #: (String) -> Symbol
      def begin_body(head)
        foreign!(head) unless head.match?(STATUS_LINE)

        @response = Response.new(head)
        @state = framing(response.status)
      end

      #: (String) -> bot
      def foreign!(bytes)
        cause = "; Puma with several threads can lose the start of an answer" if bytes.start_with?("content-")
        raise Malformed, "the answer is not HTTP/1.1, and begins with #{bytes[0, 40].inspect}#{cause}"
      end

      #: (Integer) -> Symbol
      def framing(status)
        raise Malformed, "the server switched to another protocol" if status == 101
        return :head if status < 200
        return :done if @bodiless || status == 204 || status == 304

        coding = response.headers("transfer-encoding").last
        return (coding == "chunked" || coding.match?(/(\A|[ \t,])chunked\z/i)) ? :chunk_size : :until_close if coding

        lengths = response.headers("content-length")
        return :until_close if lengths.empty?

        reserve(length((lengths.size == 1) ? lengths[0] : lengths.join(",")))
        :sized
      end

      # The same number may be given more than once.
      #
      #: (String) -> Integer
      def length(list)
        list.match?(/\A(\d+)(?:[ \t]*,[ \t]*\1)*\z/n) ? list.to_i : raise(Malformed, "the Content-Length is not one number")
      end

      #: (String) -> Symbol
      def begin_chunk(line)
        raise Malformed, "a chunk has no size" unless line.match?(/\A\h+[ \t]*(;|\z)/n)

        @state = reserve(line.to_i(16)).zero? ? :trailer : :chunk
      end

      #: (String) -> Symbol
      def end_chunk(rest) = rest.empty? ? (@state = :chunk_size) : raise(Malformed, "a chunk is longer than its size")

      #: (Integer) -> Integer
      def reserve(bytes)
        raise Malformed, "the body is larger than #{MAX_BODY >> 30} GB" if response.bytes + bytes > MAX_BODY

        @left = bytes
      end
    end
  end
end
