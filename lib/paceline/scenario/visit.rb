# frozen_string_literal: true

require "uri"

module Paceline
  module Scenario
    # One user's way through one action. It makes each request and checks each
    # answer; sending is left to a driver.
    class Visit
      MAX_REDIRECTS = 10
      REDIRECTS = [301, 302, 303, 307, 308].freeze #: Array[Integer]
      FORM_TYPE = {"Content-Type" => "application/x-www-form-urlencoded"}.freeze #: Hash[String, String]
      JSON_TYPE = {"Content-Type" => "application/json", "Accept" => "application/json"}.freeze #: Hash[String, String]

      attr_reader :name #: String
      attr_reader :user #: User
      attr_reader :draws #: Draws

      # The last response that was not a redirect.
      attr_reader :page #: Page?

      # @rbs @steps: Array[Step]
      # @rbs @signing_in: bool
      # @rbs @position: Integer
      # @rbs @redirects: Integer
      # @rbs @redirect: Load::Request?
      # @rbs @asked: String

      #: (String, Array[Step], User, Draws, ?signing_in: bool) -> void
      def initialize(name, steps, user, draws, signing_in: false)
        @name = name
        @steps = steps
        @user = user
        @draws = draws
        @signing_in = signing_in
        @position = 0
        @redirects = 0
        @asked = ""
      end

      #: () -> Integer
      def steps_left = @steps.size - @position

      #: () -> bool
      def done? = steps_left.zero?

      #: () -> bool
      def redirected? = @redirects.positive?

      #: () -> Integer
      def endpoint = step.endpoint + (redirected? ? 1 : 0)

      # The next request. Raises a Failure if there can be none.
      #
      #: () -> Load::Request
      def request
        @redirect || ((step.verb == "submit") ? form_request : plain_request).tap { |request| @asked = request.path }
      end

      # Takes the answer to the last request. Raises a Failure if it is wrong.
      #
      #: (Load::Request, Load::Response) -> void
      def receive(request, response)
        user.cookies.store(request.path, response.headers("set-cookie"))
        return follow(request, response) if REDIRECTS.include?(response.status) && !step.expectation.names?(response.status)

        page = @page = Page.new(request.path, response)
        check(page)
        step.captures.each { |capture| draws.values[capture.name] = capture.take(page) }
        user.see(page)
        @position += 1
        @redirects = 0
        @redirect = nil
      end

      # Later steps would build on one that failed.
      #
      #: () -> void
      def abandon
        @position = @steps.size
        @redirects = 0
      end

      private

      #: () -> Step
      def step = @steps.fetch(@position)

      #: () -> Load::Request
      def plain_request
        path = local(step.target.url(draws), "/")
        json = step.json(draws)
        json ? build(step.verb.upcase, path, JSON_TYPE, json) : with_fields(step.verb.upcase, path, step.fields(draws))
      end

      #: () -> Load::Request
      def form_request
        last = user.page or raise Failure, "there is no page with a form yet; put a `get` before the `submit`"
        form = last.form(step.target.text(draws))
        path = local(form.action, last.path)
        with_fields(form.verb, (form.verb == "GET") ? path.sub(/\?.*/, "") : path, form.fields(step.fields(draws)))
      end

      #: (String, String, Array[[String, String]]) -> Load::Request
      def with_fields(verb, path, fields)
        encoded = URI.encode_www_form(fields)
        return build(verb, path, FORM_TYPE, encoded) unless Load::Request::READS.include?(verb)

        separator = path.include?("?") ? "&" : "?"
        build(verb, fields.empty? ? path : path + separator + encoded, {}, nil)
      end

      #: (String, String, Hash[String, String], String?) -> Load::Request
      def build(verb, path, headers, body)
        token = user.csrf_token if body
        headers = headers.merge("X-CSRF-Token" => token) if token
        own = step.headers(draws)
        broken, = own.find { |_, value| value.match?(/[\r\n\0]/) }
        raise Failure, "the value of the header #{broken} holds a line break" if broken

        Load::Request.new(verb, path, headers.merge(own), body)
      end

      #: (Load::Request, Load::Response) -> void
      def follow(request, response)
        location = response.header("location") or raise Failure.new("the redirect names no Location", :protocol)
        raise Failure, "the app redirected more than #{MAX_REDIRECTS} times" if @redirects == MAX_REDIRECTS

        @redirect = request.redirected(response.status, local(location, request.path))
        @redirects += 1
      end

      #: (String, String) -> String
      def local(url, from)
        user.target.path_of(url, from) or
          raise Failure, "#{url[0, 120].to_s.scrub.sub(/\?.*/m, "")} is not on the app's host, and Paceline goes to no other; " \
            "set `host:` if it is the app's own, or expect the redirect's status"
      end

      #: (Page) -> void
      def check(page)
        if @signing_in
          user.door.notice(page)
        elsif user.door.bounced?(@asked, page)
          raise Failure, "the app sent the user to its sign-in page instead; add a working `sign_in:` to the scenario"
        end
        step.expectation.verify(page, draws)
        raise Failure, "the app showed its sign-in form again; check the account and its password" if turned_away?(page)
      end

      #: (Page) -> bool
      def turned_away?(page) = @signing_in && steps_left == 1 && step.verb != "get" && user.door.shut?(page)
    end
  end
end
