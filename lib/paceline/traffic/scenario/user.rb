# frozen_string_literal: true

module Paceline
  module Scenario
    # One simulated person's browser: their cookies, their last page, who they are.
    class User
      attr_reader :target #: Wire::Target
      attr_reader :cookies #: Wire::CookieJar
      attr_reader :door #: Door
      attr_reader :page #: Page?
      attr_reader :csrf_token #: String?

      # What was drawn and captured at sign-in. Actions see it too.
      attr_accessor :identity #: Hash[String, untyped]

      # Whether they went through a sign-in, which need not have worked.
      attr_accessor :signed_in #: bool

      # @rbs @requests: Hash[Step, Wire::Request]

      #: (Wire::Target) -> void
      def initialize(target)
        @target = target
        @cookies = Wire::CookieJar.new(target)
        @door = Door.new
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
        target.path_of(url, from) or
          raise Wire::Failure, "#{url[0, 120].to_s.scrub.sub(/\?.*/m, "")} is not on the app's host, and Paceline goes to no other; " \
            "set `host:` if it is the app's own, or expect the redirect's status"
      end

      # The request of a step that repeats, which the block makes the first time.
      #
      #: (Step) { () -> Wire::Request } -> Wire::Request
      def request_for(step) = (@requests[step] ||= yield)
    end
  end
end
