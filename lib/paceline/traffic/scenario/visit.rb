# frozen_string_literal: true

module Paceline
  module Scenario
    # One user going through one action. It builds each request and checks each response.
    # A driver does the sending.
    class Visit
      MAX_REDIRECTS = 10
      REDIRECTS = [301, 302, 303, 307, 308].freeze #: Array[Integer]
      ALERTS = "[role=alert], .alert, #alert, .flash, .error, [style*=red]"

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
      # @rbs @asked_path: String

      #: (String, Array[Step], User, Draws, ?signing_in: bool) -> void
      def initialize(name, steps, user, draws, signing_in: false)
        @name = name
        @steps = steps
        @user = user
        @draws = draws
        @signing_in = signing_in
        @position = 0
        @redirects = 0
        @asked_path = ""
      end

      #: () -> Integer
      def steps_left = @steps.size - @position

      #: () -> bool
      def done? = @position == @steps.size

      #: () -> bool
      def redirected? = @redirects > 0

      # The endpoint after a step's own is for the requests that it is redirected to.
      #
      #: () -> Integer
      def endpoint = current_step.endpoint + (redirected? ? 1 : 0)

      # The next request. Raises a Failure if it cannot be built.
      #
      #: () -> Wire::Request
      def request
        redirect = @redirect
        return redirect if redirect

        step = current_step
        request = step.repeats? ? @user.request_for(step) { build(step) } : build(step)
        @asked_path = request.path
        request
      end

      # Takes the response to the last request. Raises a Failure if it is wrong.
      #
      #: (Wire::Request, Wire::Response) -> void
      def receive(request, response)
        step = current_step
        @user.cookies.store(request.path, response.cookies)
        if redirect?(response) && !step.expectation.expects?(response.status)
          follow_redirect(request, response)
        else
          # This raises if the compression is broken, even if no step reads the body.
          response.body
          finish_step(step, Page.new(request.path, response))
        end
      end

      # Skips the remaining steps, as they would depend on one that failed.
      #
      #: () -> void
      def abandon
        @position = @steps.size
        @redirects = 0
      end

      private

      #: () -> Step
      def current_step = @steps[@position]

      # Several arrivals may share a user, so the visit's own page comes before the user's.
      #
      #: (Step) -> Wire::Request
      def build(step)
        RequestBuilder.new(step, user, draws).request(page&.html? ? page : user.page)
      end

      #: (Wire::Response) -> bool
      def redirect?(response) = response.status >= 300 && REDIRECTS.include?(response.status)

      #: (Wire::Request, Wire::Response) -> void
      def follow_redirect(request, response)
        location = response.header("location")
        raise Wire::Failure.new("the redirect names no Location", :protocol) unless location
        if @redirects == MAX_REDIRECTS
          raise Wire::Failure, "the app redirected more than #{MAX_REDIRECTS} times"
        end

        @redirect = request.redirected(response.status, user.path_to(location, request.path))
        @redirects += 1
      end

      #: (Step, Page) -> void
      def finish_step(step, page)
        @page = page
        @signing_in ? @user.sign_in_page.remember(page) : check_still_signed_in(page)
        step.expectation.verify_status(page.response.status)
        step.expectation.verify_content(page, @draws)
        check_sign_in_worked(page) if @signing_in && steps_left == 1 && step.verb != "get"
        step.captures.each { |capture| @draws.values[capture.name] = capture.take(page) }
        @user.see(page)
        @position += 1
        @redirects = 0
        @redirect = nil
      end

      #: (Page) -> void
      def check_still_signed_in(page)
        shown = @user.sign_in_page.shown_instead?(@asked_path, page)
        return unless shown || redirect_to_sign_in?(page.response)

        raise NotSignedIn.new(@asked_path, advice: sign_in_advice)
      end

      # For a redirect that the step expects, which is not followed.
      #
      #: (Wire::Response) -> bool
      def redirect_to_sign_in?(response)
        return false unless @user.signed_in && redirect?(response)

        @user.sign_in_page.redirect_to?(@asked_path, response.header("location").to_s)
      end

      #: () -> String
      def sign_in_advice
        return "let `paceline init` write a `sign_in:`" unless user.signed_in

        "the sign-in did not hold, so check the account and its password, " \
          "and add an `expect` to the last step of `sign_in:`"
      end

      #: (Page) -> void
      def check_sign_in_worked(page)
        return unless user.sign_in_page.form_on?(page)

        alert = page.element(ALERTS)&.text.to_s.split.join(" ")
        quoted = " (#{alert[0, 200].inspect})" unless alert.empty?
        reason = "the app showed its sign-in form again#{quoted}"
        advice = "check the account and its password"
        raise Wire::Failure.new(reason, advice: advice)
      end
    end
  end
end
