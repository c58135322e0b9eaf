# frozen_string_literal: true

module Paceline
  module Wire
    # Reads responses from bytes as they arrive, by the framing rules of RFC 9112.
    # docs/load.md says why no native parser is used.
    class ResponseParser
      class Malformed < StandardError; end

      # The limit for any one line, and for all heads and trailers of a response together.
      MAX_HEAD = 256 << 10
      MAX_BODY = 1 << 30
      STATUS_LINE = %r{\AHTTP/1\.[01] [1-9]\d\d[ \r\n]}n
      BLANK_LINE = "\n\r\n".b.freeze
      BARE_BLANK_LINE = "\n\n".b.freeze

      # @rbs @bodiless: bool
      # @rbs @buffer: String
      # @rbs @position: Integer
      # @rbs @unread: String?
      # @rbs @response: Response?
      # @rbs @state: Symbol
      # @rbs @bytes_left: Integer
      # @rbs @head_bytes: Integer
      # @rbs @reusable: bool

      #: () -> void
      def initialize
        @buffer = Response::EMPTY
        @position = @bytes_left = 0
        reset(false)
      end

      # Gets ready for the next response.
      # The response to a HEAD request is `bodiless`, whatever its headers say.
      #
      #: (bool) -> void
      def reset(bodiless)
        @bodiless = bodiless
        @state = :head
        @unread = nil
        @head_bytes = 0
        @reusable = false
      end

      # Returns the response once it is complete. The caller may reuse `bytes` afterwards.
      #
      #: (String) -> Response?
      def feed(bytes)
        unread = @unread
        @buffer = unread ? unread << bytes : bytes
        @position = 0
        nil while @state != :done && advance
        return finish if @state == :done

        keep_unread
        nil
      end

      # Returns the response, if the end of the connection completes it.
      #
      #: () -> Response?
      def close = (@response if @state == :until_close)

      # True if the connection can carry another request.
      #
      #: () -> bool
      def reusable? = @reusable

      private

      #: () -> Response
      def response = @response || raise(Malformed, "no response has begun")

      #: () -> Integer
      def available = @buffer.bytesize - @position

      #: () -> Response
      def finish
        @reusable = available == 0 && response.keep_alive?
        response
      end

      #: () -> void
      def keep_unread
        return if @position == 0 && @unread

        @unread = (available == 0) ? nil : take(available)
      end

      # Reads the next part of the response. Returns false if more bytes are needed.
      #
      #: () -> bool
      def advance
        next_state = case @state
        when :head then read_head
        when :sized_body then :done if read_body
        when :chunk_size then read_chunk_size
        when :chunk then :chunk_end if read_body
        when :chunk_end then read_chunk_end
        when :trailer then read_trailer
        when :until_close then read_until_close
        end
        return false unless next_state

        @state = next_state
        true
      end

      # Each `read_` method returns the next state, or nil if more bytes are needed.
      #
      #: () -> Symbol?
      def read_head
        head = take_head || take_head_with_bare_line_feeds
        return unless head

        count_head(head.bytesize)
        raise_not_http(head) unless head.match?(STATUS_LINE)

        body_state(@response = Response.new(head))
      end

      #: () -> String?
      def take_head
        index = @buffer.index(BLANK_LINE, @position)
        return unless index

        head = @buffer.byteslice(@position, index + 1 - @position).to_s
        return if head.include?(BARE_BLANK_LINE)

        @position = index + BLANK_LINE.bytesize
        head
      end

      # Also checks a head that is not complete yet.
      #
      #: () -> String?
      def take_head_with_bare_line_feeds
        start = @buffer.unpack1("a40", offset: @position).to_s
        raise_not_http(start) unless "HTTP/".start_with?(start[0, 5].to_s)

        index = @buffer.index(BARE_BLANK_LINE, @position)
        return check_head_size(available - 1) unless index

        head = take(index + 1 - @position)
        @position += 1
        head
      end

      #: (Response) -> Symbol
      def body_state(response)
        status = response.status
        raise Malformed, "the server switched to another protocol" if status == 101
        return :head if status < 200
        return :done if @bodiless || status == 204 || status == 304

        encoding = response.transfer_encoding
        return encoding.match?(/(\A|[ \t,])chunked\z/ni) ? :chunk_size : :until_close if encoding

        lengths = response.headers("content-length")
        return :until_close if lengths.empty?

        expect_body(content_length(lengths))
        :sized_body
      end

      # The same number may be given more than once.
      #
      #: (Array[String]) -> Integer
      def content_length(values)
        list = (values.size == 1) ? values[0] : values.join(",")
        return list.to_i if list.match?(/\A(\d+)(?:[ \t]*,[ \t]*\1)*\z/n)

        raise Malformed, "the Content-Length is not one number"
      end

      # True once all the expected bytes have come.
      #
      #: () -> bool
      def read_body
        size = (@bytes_left < available) ? @bytes_left : available
        response << take(size)
        @bytes_left -= size
        @bytes_left == 0
      end

      #: () -> Symbol?
      def read_chunk_size
        line = take_line
        return unless line
        raise Malformed, "a chunk has no size" unless line.match?(/\A\h+[ \t]*(;|\z)/n)

        size = line.to_i(16)
        expect_body(size)
        (size == 0) ? :trailer : :chunk
      end

      #: () -> Symbol?
      def read_chunk_end
        line = take_line
        return unless line
        raise Malformed, "a chunk is longer than its size" unless line.empty?

        :chunk_size
      end

      #: () -> Symbol?
      def read_trailer
        line = take_line
        return unless line

        count_head(line.bytesize)
        line.empty? ? :done : :trailer
      end

      #: () -> nil
      def read_until_close
        expect_body(available)
        read_body
        nil
      end

      #: () -> String?
      def take_line
        index = @buffer.index(Response::LINE_FEED, @position)
        check_head_size((index || @buffer.bytesize) - @position)
        take(index + 1 - @position).chomp! if index
      end

      # Always copies. A `byteslice` of a string's end would take over the caller's whole buffer.
      #
      #: (Integer) -> String
      def take(size)
        start = @position
        @position += size
        return @buffer.unpack1("a*", offset: start).to_s if available == 0

        @buffer.byteslice(start, size).to_s
      end

      #: (Integer) -> void
      def expect_body(size)
        if response.bytes + size > MAX_BODY
          raise Malformed, "the body is larger than #{MAX_BODY >> 30} GB"
        end

        @bytes_left = size
      end

      #: (Integer) -> void
      def count_head(size) = check_head_size(@head_bytes += size)

      #: (Integer) -> nil
      def check_head_size(size)
        raise Malformed, "the headers are longer than #{MAX_HEAD >> 10} KB" if size > MAX_HEAD
      end

      #: (String) -> bot
      def raise_not_http(bytes)
        message = "the answer is not HTTP/1.1, and begins with #{bytes[0, 40].inspect}"
        if bytes.start_with?("content-")
          message += "; Puma with several threads can lose the start of an answer"
        end
        raise Malformed, message
      end
    end
  end
end
