# frozen_string_literal: true

module Paceline
  module Load
    # An HTTP response. Headers are looked up in the raw head only when asked for.
    class Response
      attr_reader :status #: Integer
      attr_reader :body #: String

      # @rbs @head: String
      # @rbs @lowered: String

      # `head` is the status line and the headers, each line with its CRLF.
      #
      #: (String) -> void
      def initialize(head)
        @head = head
        @lowered = head.downcase
        @status = head.byteslice(9, 3).to_i
        @body = "".b
      end

      # The first header of that lower-case name.
      #
      #: (String) -> String?
      def header(name) = headers(name).first

      #: (String) -> Array[String]
      def headers(name)
        values = [] #: Array[String]
        needle = "\r\n#{name}:"
        finish = 0
        while (start = @lowered.index(needle, finish))
          start += needle.bytesize
          finish = @head.index("\r\n", start) || @head.bytesize
          values << @head.byteslice(start, finish - start).to_s.strip
        end
        values
      end

      #: () -> bool
      def keep_alive?
        connection = header("connection").to_s.downcase
        @head.start_with?("HTTP/1.0") ? connection.include?("keep-alive") : !connection.include?("close")
      end
    end
  end
end
