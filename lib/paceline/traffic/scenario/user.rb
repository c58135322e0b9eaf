# frozen_string_literal: true

module Paceline
  module Scenario
    # One simulated person's browser: their cookies, their last page and their account.
    class User
      # A step's request, and the address of the page that it was built for.
      Repeat = Struct.new(
        :from, #: Wire::Url?
        :request #: Wire::Request
      )

      attr_reader :target #: Wire::Target
      attr_reader :cookies #: Wire::CookieJar
      attr_reader :sign_in_page #: SignInPage
      attr_reader :page #: Page?
      attr_reader :csrf_token #: String?

      # The host that their actions start on. Nil for the target's own.
      attr_accessor :host #: String?

      # What was drawn and captured at sign-in. Actions see it too.
      attr_accessor :identity #: Hash[String, Draws::value]

      # True once they have gone through the sign-in, even if it did not work.
      attr_accessor :signed_in #: bool

      # @rbs @requests: Hash[Step, Repeat]
      # @rbs @audiences: Hash[Step, Cable::Audience]

      #: (Wire::Target) -> void
      def initialize(target)
        @target = target
        @cookies = Wire::CookieJar.new(target)
        @sign_in_page = SignInPage.new
        @identity = {}
        @signed_in = false
        @requests = {} #: Hash[Step, Repeat]
        @requests.compare_by_identity
        @audiences = {}
      end

      # Their subscribers for a `subscribe` step.
      #
      #: (Step) -> Cable::Audience
      def audience(step) = (@audiences[step] ||= Cable::Audience.new(step.target.to_s))

      # Closes their WebSockets.
      #
      #: () -> void
      def hang_up = @audiences.each_value(&:close)

      # False if the response is not HTML, so that they stay on their last page.
      #
      #: (Page) -> bool
      def see(page)
        return false unless page.html?

        @page = page
        @csrf_token = page.csrf_token || @csrf_token
        true
      end

      # Where a link on the page `from` leads. Raises a Failure if that is another server.
      #
      #: (String, Wire::Url) -> Wire::Url
      def resolve(link, from)
        url = target.resolve(link, from)
        return url if url

        shown = link[0, 120].to_s.scrub.sub(/\?.*/m, "")
        reason = "#{shown} is not on the app's host, and Paceline goes to no other"
        advice = "set `host:` if it is the app's own, or expect the redirect's status"
        raise Wire::Failure.new(reason, advice: advice)
      end

      # The Host header for a host that the scenario gives, or nil for the target's own.
      #
      #: (String) -> String?
      def host_header(name)
        return target.hosts.header(name) if name.match?(Wire::Hosts::NAME)

        raise Wire::Failure.new("#{name.inspect} is no host name", advice: "check its `data:`")
      end

      # Caches the request of a step that is the same each time that it comes from the same page.
      # The block builds it.
      #
      #: (Step, Wire::Url?) { () -> Wire::Request } -> Wire::Request
      def request_for(step, from)
        repeat = @requests[step]
        repeat = @requests[step] = Repeat.new(from, yield) unless repeat && repeat.from == from
        repeat.request
      end
    end
  end
end
