# frozen_string_literal: true

module Paceline
  module Scenario
    # The page that a request comes from, and the headers in which a browser says so.
    # Rails reads them for `redirect_back` and for its CSRF check.
    class Referrer
      ONLY_ORIGIN = %w[origin strict-origin].freeze #: Array[String]

      # @rbs @target: Wire::Target
      # @rbs @page: Page

      #: (Wire::Target, Page) -> void
      def initialize(target, page)
        @target = target
        @page = page
      end

      # The headers of a request to `host`. Sec-Fetch-Site is `same-origin` unless it is given.
      #
      #: (String?, write: bool) -> Hash[String, String]
      def headers(host, write:)
        from = @page.address
        same_origin = from.host == host
        headers = {} #: Hash[String, String]
        referer = referer(from, same_origin)
        headers["Referer"] = referer if referer
        headers["Origin"] = origin(from.host) if write && !@target.forwards_host?
        headers["Sec-Fetch-Site"] = site(from.host, host) unless same_origin
        headers
      end

      private

      #: (Wire::Url, bool) -> String?
      def referer(from, same_origin)
        policy = @page.response.header("referrer-policy")
        return if policy == "no-referrer" || (policy == "same-origin" && !same_origin)

        whole = same_origin && ONLY_ORIGIN.none?(policy)
        @target.origin(from.host) + (whole ? from.path : "/")
      end

      # An app that expects a proxy to do its TLS takes plain HTTP for HTTPS, and refuses an
      # Origin that says otherwise. Its HSTS header shows that.
      #
      #: (String?) -> String
      def origin(host)
        origin = @target.origin(host)
        return origin if origin.start_with?("https")

        @page.response.header("strict-transport-security") ? origin.sub("http", "https") : origin
      end

      # Hosts are one site if they can share a cookie.
      #
      #: (String?, String?) -> String
      def site(from, to)
        require "http/cookie"
        domains = [from, to].map do |host|
          name = Wire::Hosts.name_of(host || @target.host)
          HTTP::Cookie.new("name", "value", domain: name).domain_name.domain || name
        end
        domains.uniq.one? ? "same-site" : "cross-site"
      end
    end
  end
end
