# frozen_string_literal: true

module Paceline
  module Scenario
    # One simulated person's browser: their cookies, their last page and their account.
    class User
      attr_reader :target #: Wire::Target
      attr_reader :cookies #: Wire::CookieJar
      attr_reader :sign_in_page #: SignInPage
      attr_reader :page #: Page?
      attr_reader :csrf_token #: String?

      # What was drawn and captured at sign-in. Actions see it too.
      attr_accessor :identity #: Hash[String, Draws::value]

      # True once they have gone through the sign-in, even if it did not work.
      attr_accessor :signed_in #: bool

      # @rbs @requests: Hash[Step, Wire::Request]

      #: (Wire::Target) -> void
      def initialize(target)
        @target = target
        @cookies = Wire::CookieJar.new(target)
        @sign_in_page = SignInPage.new
        @identity = {}
        @signed_in = false
        @requests = {} #: Hash[Step, Wire::Request]
        @requests.compare_by_identity
      end

      #: (Page) -> void
      def see(page)
        return unless page.html?

        @page = page
        @csrf_token = page.csrf_token || @csrf_token
      end

      # Where a link on the page `from` leads. Raises a Failure if that is another server.
      #
      #: (String, String) -> String
      def path_to(url, from)
        path = target.path_of(url, from)
        return path if path

        shown = url[0, 120].to_s.scrub.sub(/\?.*/m, "")
        reason = "#{shown} is not on the app's host, and Paceline goes to no other"
        advice = "set `host:` if it is the app's own, or expect the redirect's status"
        raise Wire::Failure.new(reason, advice: advice)
      end

      # Caches the request of a step that is the same each time. The block builds it.
      #
      #: (Step) { () -> Wire::Request } -> Wire::Request
      def request_for(step) = (@requests[step] ||= yield)
    end
  end
end
