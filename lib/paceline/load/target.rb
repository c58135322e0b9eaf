# frozen_string_literal: true

require "socket"
require "uri"

module Paceline
  module Load
    # The server that load goes to, and the name that it is called by.
    class Target
      # An agent that is no browser passes Rails' allow_browser, whatever it asks
      # for. The forwarded protocol satisfies force_ssl over plain loopback.
      HEADERS = {
        "User-Agent" => "Paceline/#{VERSION}",
        "Accept" => "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8",
        "X-Forwarded-Proto" => "https",
        "Sec-Fetch-Site" => "same-origin"
      }.freeze #: Hash[String, String]

      UNSAFE = /[^\x21-\x7e]|["<>\\^`{|}]|%(?!\h{2})/n

      attr_reader :address #: Addrinfo
      attr_reader :host #: String
      attr_reader :headers #: Hash[String, String]

      # @rbs @own_hosts: Array[String]

      # `aliases` are other names that the app calls itself in links and redirects.
      #
      #: (Integer, host: String, ?aliases: Array[String]) -> void
      def initialize(port, host:, aliases: [])
        @address = Addrinfo.tcp("127.0.0.1", port)
        @host = host
        @headers = {"Host" => host}.merge(HEADERS).freeze
        @own_hosts = [host, "127.0.0.1", "localhost", *aliases].map { |name| name.downcase.sub(/:\d+\z/, "") }
      end

      # The path on this server that a link on the page `from` leads to, or nil if
      # it leads elsewhere.
      #
      #: (String, String) -> String?
      def path_of(link, from)
        link = link.b.strip.sub(/#.*/mn, "").gsub(UNSAFE) { |byte| format("%%%02X", byte.ord) }.force_encoding(Encoding::UTF_8)
        return link if link.start_with?("/") && !link.start_with?("//")

        uri = URI.join("https://#{host}#{from.sub(/\?.*/, "")}", link.gsub("[", "%5B").gsub("]", "%5D"))
        return unless uri.is_a?(URI::HTTP) && @own_hosts.include?(uri.host.to_s.downcase)

        link.empty? ? from : uri.request_uri
      rescue URI::Error
        nil
      end
    end
  end
end
