# frozen_string_literal: true

module Paceline
  module Wire
    # An HTTP/1.1 request.
    class Request
      TOKEN = /\A[!#$%&'*+.^`|~\w-]+\z/
      READS = %w[GET HEAD].freeze #: Array[String]
      COOKIE = "Cookie: ".b.freeze
      LINE_END = "\r\n".b.freeze

      attr_reader :verb #: String
      attr_reader :path #: String

      # @rbs @headers: Hash[String, String]
      # @rbs @body: String?
      # @rbs @read: bool
      # @rbs @prepared_for: Target?
      # @rbs @start: String
      # @rbs @own_headers: String
      # @rbs @sends_cookies: bool
      # @rbs @without_cookie: String?

      #: (String, String, ?Hash[String, String], ?String?) -> void
      def initialize(verb, path, headers = {}, body = nil)
        @verb = verb
        @path = path
        @headers = headers
        @body = body
        @read = READS.include?(verb)
      end

      # True if it is harmless to send it twice.
      #
      #: () -> bool
      def read? = @read

      #: () -> bool
      def head? = @verb == "HEAD"

      # What a browser sends next: a GET, unless the status says to repeat.
      #
      #: (Integer, String) -> Request
      def redirected(status, path)
        return Request.new(verb, path, @headers, @body) if status >= 307 || read?

        headers = @headers.reject { |name, _| name.match?(/\A(content-|x-csrf-token)/i) }
        Request.new("GET", path, headers)
      end

      # The bytes to send. The request's own headers win over the target's.
      #
      #: (Target, String?) -> String
      def wire(target, cookie)
        prepare(target) unless target.equal?(@prepared_for)
        fixed = target.cookie
        cookie = cookie ? "#{fixed}; #{cookie}" : fixed if fixed
        return @without_cookie ||= finish(@start.dup) unless cookie && @sends_cookies

        finish((@start + COOKIE) << cookie << LINE_END)
      end

      #: () -> String
      def to_s = "#{verb} #{path}"

      private

      # A request may be sent many times with a new cookie, so the rest is built only once.
      #
      #: (Target) -> void
      def prepare(target)
        common, own_names, @sends_cookies = target.layout(@headers.keys)
        @start = "#{@verb} #{@path} HTTP/1.1\r\n".b << common
        @own_headers = "".b
        own_names.each { |name| @own_headers << name << ": " << @headers[name].b << LINE_END }
        @without_cookie = nil
        @prepared_for = target
      end

      #: (String) -> String
      def finish(bytes)
        bytes << @own_headers
        body = @body
        return bytes << LINE_END unless body

        bytes << "Content-Length: #{body.bytesize}\r\n\r\n" << body.b
      end
    end
  end
end
