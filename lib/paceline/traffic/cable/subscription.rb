# frozen_string_literal: true

require "uri"

module Paceline
  module Cable
    # Where a user connects, with which headers, and what they subscribe to.
    class Subscription
      attr_reader :target #: Wire::Target
      attr_reader :origin #: String
      attr_reader :url #: String

      # Without its query, which may hold a token.
      attr_reader :path #: String
      attr_reader :headers #: Array[[String, String]]

      # One JSON text for each channel.
      attr_reader :identifiers #: Array[String]

      #: (Scenario::User, Wire::Url, Hash[String, String], Array[String]) -> void
      def initialize(user, address, own_headers, identifiers)
        @target = user.target
        @identifiers = identifiers
        @origin = target.origin(address.host)
        @path = address.path.sub(/\?.*/m, "")
        @url = origin.sub("http", "ws") + address.path.gsub("[", "%5B").gsub("]", "%5D")
        @headers = all_headers(user, address, {"Origin" => origin}.merge(own_headers))
        URI.parse(url)
      rescue URI::Error
        raise Wire::Failure.new("#{path} is no path for a WebSocket", advice: "check `path:`")
      end

      # True if subscribers of the other can stay for this one.
      #
      #: (Subscription?) -> bool
      def same?(other) = !other.nil? && other.url == url && other.identifiers == identifiers

      private

      # Those that any request of this user has, such as their cookies.
      #
      #: (Scenario::User, Wire::Url, Hash[String, String]) -> Array[[String, String]]
      def all_headers(user, address, own)
        if own.values.any?(/[\r\n\0]/)
          raise Wire::Failure, "the value of a header holds a line break"
        end

        request = Wire::Request.new("GET", address.path, own, nil, address.host)
        head = request.wire(target, user.cookies.header(address.path, address.host))
        head.split("\r\n").drop(1).map do |line|
          name, _, value = line.partition(": ")
          [name, value]
        end
      end
    end
  end
end
