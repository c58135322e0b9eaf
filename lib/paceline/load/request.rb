# frozen_string_literal: true

module Paceline
  module Load
    # An HTTP/1.1 request.
    class Request
      TOKEN = /\A[!#$%&'*+.^`|~\w-]+\z/
      READS = %w[GET HEAD].freeze #: Array[String]

      attr_reader :verb #: String
      attr_reader :path #: String

      # @rbs @headers: Hash[String, String]
      # @rbs @body: String?

      #: (String, String, ?Hash[String, String], ?String?) -> void
      def initialize(verb, path, headers = {}, body = nil)
        @verb = verb
        @path = path
        @headers = headers
        @body = body
      end

      # Whether it is harmless to send it twice.
      #
      #: () -> bool
      def read? = READS.include?(verb)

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
        length = @body&.bytesize&.to_s
        layers = [target.headers, {"Cookie" => cookie}, @headers, {"Content-Length" => length}] #: Array[Hash[String, String?]]
        headers = layers.flat_map(&:to_a).select(&:last)
        bytes = "#{verb} #{path} HTTP/1.1\r\n".b
        headers.reverse.uniq { |name, _| name.downcase }.reverse_each { |name, value| bytes << "#{name}: #{value}\r\n".b }
        bytes << "\r\n" << @body.to_s.b
      end

      #: () -> String
      def to_s = "#{verb} #{path}"
    end
  end
end
