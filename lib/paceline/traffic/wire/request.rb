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
      # @rbs @target: Target?
      # @rbs @bare: String

      #: (String, String, ?Hash[String, String], ?String?) -> void
      def initialize(verb, path, headers = {}, body = nil)
        @verb = verb
        @path = path
        @headers = headers
        @body = body
        @read = READS.include?(verb)
      end

      # Whether it is harmless to send it twice.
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

        Request.new("GET", path, @headers.reject { |name, _| name.match?(/\A(content-|x-csrf-token)/i) })
      end

      # The bytes to send. The request's own headers win over the target's.
      #
      #: (Target, String?) -> String
      def wire(target, cookie)
        return build(target, cookie) if cookie
        return @bare if target.equal?(@target)

        @target = target
        @bare = build(target, nil)
      end

      #: () -> String
      def to_s = "#{verb} #{path}"

      private

      #: (Target, String?) -> String
      def build(target, cookie)
        common, own, cookies = target.layout(@headers.keys)
        bytes = "#{@verb} #{@path} HTTP/1.1\r\n".force_encoding(Encoding::BINARY) << common
        cookie = [target.cookie, cookie].compact.join("; ") if target.cookie
        bytes << "Cookie: " << cookie << "\r\n" if cookie && cookies
        own.each { |name| bytes << name << ": " << @headers[name].b << "\r\n" }
        body = @body or return bytes << "\r\n"
        bytes << "Content-Length: #{body.bytesize}\r\n\r\n" << body.b
      end
    end
  end
end
