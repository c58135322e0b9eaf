# frozen_string_literal: true

module Paceline
  module Wire
    # An HTTP/1.1 request.
    class Request
      TOKEN = /\A[!#$%&'*+.^`|~\w-]+\z/
      READS = %w[GET HEAD].freeze #: Array[String]
      ONLY_FOR_WRITES = /\A(content-|origin\z)/i
      COOKIE = "Cookie: ".b.freeze
      LINE_END = "\r\n".b.freeze

      attr_reader :verb #: String
      attr_reader :path #: String

      # Nil for the target's own host.
      attr_reader :host #: String?

      # @rbs @headers: Hash[String, String]
      # @rbs @body: String?
      # @rbs @read: bool
      # @rbs @prepared_for: Target?
      # @rbs @start: String
      # @rbs @own_headers: String
      # @rbs @sends_cookies: bool
      # @rbs @without_cookie: String?

      #: (String, String, ?Hash[String, String], ?String?, ?String?) -> void
      def initialize(verb, path, headers = {}, body = nil, host = nil)
        @host = host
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

      #: () -> Url
      def url = Url.new(host, path)

      # One of its own headers.
      #
      #: (String) -> String?
      def header(name) = @headers.find { |other, _| other.casecmp?(name) }&.last

      # What a browser sends next: a GET, unless the status says to repeat. `changes` replace
      # headers.
      #
      #: (Integer, Url, Hash[String, String]) -> Request
      def redirected(status, url, changes)
        headers = @headers.merge(changes)
        return Request.new(verb, url.path, headers, @body, url.host) if status >= 307 || read?

        headers.delete_if { |name, _| name.match?(ONLY_FOR_WRITES) }
        Request.new("GET", url.path, headers, nil, url.host)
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
      def to_s = host ? "#{verb} #{path} on #{host}" : "#{verb} #{path}"

      private

      # A request may be sent many times with a new cookie, so the rest is built only once.
      #
      #: (Target) -> void
      def prepare(target)
        host = @host
        headers = host ? {"Host" => host}.merge(@headers) : @headers
        common, own_names, @sends_cookies = target.layout(headers.keys)
        @start = "#{@verb} #{@path} HTTP/1.1\r\n".b << common
        @own_headers = "".b
        own_names.each { |name| @own_headers << name << ": " << headers[name].b << LINE_END }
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
