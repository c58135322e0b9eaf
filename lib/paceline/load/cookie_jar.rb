# frozen_string_literal: true

require "http/cookie"
require "uri"

module Paceline
  module Load
    # One user's cookies. Requests count as HTTPS, as they do for the app, so
    # secure cookies come back.
    class CookieJar
      # @rbs @origin: String
      # @rbs @jar: untyped

      #: (Target) -> void
      def initialize(target)
        @origin = "https://#{target.host}"
        @jar = HTTP::CookieJar.new
      end

      # Takes the Set-Cookie lines of the response to a path.
      #
      #: (String, Array[String]) -> void
      def store(path, lines)
        lines.each { |line| @jar.parse(line, uri(path)) }
      end

      # The Cookie header for a path.
      #
      #: (String) -> String?
      def header(path)
        return if @jar.empty?

        cookies = @jar.cookies(uri(path))
        HTTP::Cookie.cookie_value(cookies) if cookies.any?
      end

      #: () -> Array[String]
      def values = @jar.cookies.map(&:value)

      private

      #: (String) -> URI::Generic
      def uri(path) = URI(@origin + path[/\A[^?\[\]]*/].to_s)
    end
  end
end
