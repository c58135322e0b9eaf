# frozen_string_literal: true

module Paceline
  module Scenario
    # One user's way through one action. It makes each request and checks each
    # answer; sending is left to a driver.
    class Visit
      MAX_REDIRECTS = 10
      REDIRECTS = [301, 302, 303, 307, 308].freeze #: Array[Integer]

      attr_reader :name #: String
      attr_reader :user #: User
      attr_reader :draws #: Draws

      # The last response that was not a redirect.
      attr_reader :page #: Page?

      # @rbs @steps: Array[Step]
      # @rbs @signing_in: bool
      # @rbs @position: Integer
      # @rbs @redirects: Integer
      # @rbs @redirect: Wire::Request?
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
      def done? = @position == @steps.size

      #: () -> bool
      def redirected? = @redirects > 0

      #: () -> Integer
      def endpoint = step.endpoint + ((@redirects > 0) ? 1 : 0)

      # The next request. Raises a Failure if there can be none.
      #
      #: () -> Wire::Request
      def request
        redirect = @redirect
        return redirect if redirect

        current = step
        request = current.repeats? ? @user.request_for(current) { compose } : compose
        @asked = request.path
        request
      end

      # Takes the answer to the last request. Raises a Failure if it is wrong.
      #
      #: (Wire::Request, Wire::Response) -> void
      def receive(request, response)
        page = examine(request, response) or return
        @page = page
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
      def step = @steps[@position]

      # Arrivals share a user, so the visit's own page comes first.
      #
      #: () -> Wire::Request
      def compose = Composer.new(step, user, draws).request(page&.html? ? page : user.page)

      # The page, or nil if the response only leads to it.
      #
      #: (Wire::Request, Wire::Response) -> Page?
      def examine(request, response)
        user.cookies.store(request.path, response.cookies)
        return follow(request, response) if REDIRECTS.include?(response.status) && !step.expectation.names?(response.status)

        response.body
        page = @page = Page.new(request.path, response)
        check(page)
        step.captures.each { |capture| draws.values[capture.name] = capture.take(page) }
        user.see(page)
        page
      end

      #: (Wire::Request, Wire::Response) -> nil
      def follow(request, response)
        location = response.header("location") or raise Wire::Failure.new("the redirect names no Location", :protocol)
        raise Wire::Failure, "the app redirected more than #{MAX_REDIRECTS} times" if @redirects == MAX_REDIRECTS

        @redirect = request.redirected(response.status, user.path_to(location, request.path))
        @redirects += 1
        nil
      end

      #: (Page) -> void
      def check(page)
        if @signing_in
          user.door.notice(page)
        elsif user.door.bounced?(@asked, page) || sent_back?(page.response)
          raise Wire::Failure, "the app sent the user to its sign-in page; they asked for #{@asked}; #{advice}"
        end
        step.expectation.verify(page, draws)
        return unless turned_away?(page)

        said = page.element("[role=alert], .alert, #alert, .flash, .error, [style*=red]")&.text.to_s.split.join(" ")
        raise Wire::Failure, "the app showed its sign-in form again#{" (#{said[0, 200].inspect})" unless said.empty?}; " \
          "check the account and its password"
      end

      #: (Wire::Response) -> bool
      def sent_back?(response)
        user.signed_in && REDIRECTS.include?(response.status) && user.door.sent_back?(@asked, response.header("location").to_s)
      end

      #: () -> String
      def advice
        return "let `paceline init` write a `sign_in:`" unless user.signed_in

        "the sign-in did not hold, so check the account and its password, and add an `expect` to the last step of `sign_in:`"
      end

      #: (Page) -> bool
      def turned_away?(page) = @signing_in && steps_left == 1 && step.verb != "get" && user.door.shut?(page)
    end
  end
end
