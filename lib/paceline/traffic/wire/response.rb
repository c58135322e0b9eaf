# frozen_string_literal: true

require "zlib"

module Paceline
  module Wire
    # An HTTP response. Headers are looked up in the raw head only when asked for.
    class Response
      # Of a longer body, the rest is only counted.
      KEPT = 8 << 20

      NONE = [] #: Array[String]
      NONE.freeze
      EMPTY = "".b.freeze
      NEEDLES = Hash.new { |needles, name| needles[name] = "\n#{name}:".b.freeze } #: Hash[String, String]

      attr_reader :status #: Integer

      # The size of the body as it was sent.
      attr_reader :bytes #: Integer

      # @rbs @head: String
      # @rbs @lowered: String
      # @rbs @content: String
      # @rbs @body: String?
      # @rbs @cookies: Array[String]?

      # `head` is the status line and the headers, each line with its end.
      #
      #: (String) -> void
      def initialize(head)
        @head = (head.include?("\n ") || head.include?("\n\t")) ? head.gsub(/\r?\n[ \t]+/n, " ") : head
        @lowered = @head.downcase
        @status = head.byteslice(9, 3).to_i
        @content = EMPTY
        @bytes = 0
      end

      # Adds to the body, which may keep the piece itself.
      #
      #: (String) -> void
      def <<(piece)
        if @bytes == 0
          @content = piece
        elsif @bytes < KEPT
          @content << piece
        end
        @bytes += piece.bytesize
      end

      # The body, unpacked. Raises a Failure if its compression is broken.
      #
      #: () -> String
      def body
        @body || begin
          @body = @content
          @body = compressed? ? inflate : @content
        end
      end

      # The first header of that lower-case name.
      #
      #: (String) -> String?
      def header(name)
        needle = NEEDLES[name]
        start = @lowered.index(needle)
        value(start + needle.bytesize) if start
      end

      #: (String) -> Array[String]
      def headers(name)
        needle = NEEDLES[name]
        start = @lowered.index(needle) or return NONE
        values = [] #: Array[String]
        while start
          values << value(start += needle.bytesize)
          start = @lowered.index(needle, start)
        end
        values
      end

      #: () -> Array[String]
      def cookies = (@cookies ||= headers("set-cookie"))

      #: () -> bool
      def html? = @lowered.match?(%r{\ncontent-type:[^\n]*(?:text/html|xhtml)}n)

      #: () -> bool
      def keep_alive?
        return false if @lowered.include?("close") && @lowered.match?(/\nconnection:[^\n]*close/n)

        !@head.start_with?("HTTP/1.0") || @lowered.match?(/\nconnection:[^\n]*keep-alive/n)
      end

      private

      #: (Integer) -> String
      def value(start)
        text = @head.byteslice(start, (@head.index("\n", start) || @head.bytesize) - start).to_s
        text.strip!
        text
      end

      #: () -> bool
      def compressed? = @bytes > 0 && @lowered.include?("coding:") && @lowered.match?(/(?:content|transfer)-encoding:[^\n]*(?:gzip|deflate)/n)

      # It stops at KEPT, however much more the bytes would unpack to.
      #
      #: () -> String
      def inflate
        stream = Zlib::Inflate.new(Zlib::MAX_WBITS + 32)
        plain = "".b
        stream.inflate(@content) { |piece| return plain if (plain << piece).bytesize >= KEPT }
        raise Zlib::BufError, "it ends too early" unless stream.finished? || @bytes > KEPT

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
