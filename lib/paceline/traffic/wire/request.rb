# frozen_string_literal: true

module Paceline
  module Wire
    # An HTTP/1.1 request.
    class Request
      TOKEN = /\A[!#$%&'*+.^`|~\w-]+\z/
      READS = %w[GET HEAD].freeze #: Array[String]

      attr_reader :verb #: String
      attr_reader :path #: String

      # @rbs @headers: Hash[String, String]
      # @rbs @body: String?
      # @rbs @read: bool
      # @rbs @cached_for: Target?
      # @rbs @without_cookie: String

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
        return build(target, cookie) if cookie
        return @without_cookie if target.equal?(@cached_for)

        @cached_for = target
        @without_cookie = build(target, nil)
      end

      #: () -> String
      def to_s = "#{verb} #{path}"

      private

      #: (Target, String?) -> String
      def build(target, cookie)
        common, own_names, sends_cookies = target.layout(@headers.keys)
        bytes = "#{@verb} #{@path} HTTP/1.1\r\n".force_encoding(Encoding::BINARY) << common
        cookie = [target.cookie, cookie].compact.join("; ") if target.cookie
        bytes << "Cookie: " << cookie << "\r\n" if cookie && sends_cookies
        own_names.each { |name| bytes << name << ": " << @headers[name].b << "\r\n" }
        body = @body
        return bytes << "\r\n" unless body

        bytes << "Content-Length: #{body.bytesize}\r\n\r\n" << body.b
      end
    end
  end
end
