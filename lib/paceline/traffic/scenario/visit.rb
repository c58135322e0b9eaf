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

      # The last response that was neither a redirect nor a frame.
      attr_reader :page #: Page?

      # @rbs @steps: Array[Step]
      # @rbs @signing_in: bool
      # @rbs @position: Integer
      # @rbs @redirects: Integer
      # @rbs @redirect: Wire::Request?
      # @rbs @frames: FrameQueue?
      # @rbs @shown: Page?
      # @rbs @source: Page?
      # @rbs @asked_path: String
      # @rbs @audience: Cable::Audience?
      # @rbs @wait: Cable::Wait?
      # @rbs @waiting: Cable::Wait?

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

      # True if a redirect, a frame or the wait for a message is next. The user asks for none.
      #
      #: () -> bool
      def follow_up? = @redirects > 0 || in_frame? || !@waiting.nil?

      #: () -> bool
      def in_frame? = !@frames.nil?

      # The endpoint after a step's own is for the requests that it is redirected to.
      #
      #: () -> Integer
      def endpoint
        part = @frames&.current || @waiting
        part&.endpoint || current_step.endpoint + ((@redirects > 0) ? 1 : 0)
      end

      # The next request. Raises a Failure if it cannot be built.
      #
      #: () -> Wire::Request
      def request
        follow_up = @redirect || @waiting
        return follow_up if follow_up

        request = frame_request || begin_step(current_step)
        @asked_path = request.path
        request
      end

      # Takes the response to the last request. Raises a Failure if it is wrong.
      #
      #: (Wire::Request, Wire::Response) -> void
      def receive(request, response)
        step = current_step
        return receive_message(step, response) if request.is_a?(Cable::Task)

        @user.cookies.store(request.path, response.cookies, request.host)
        frames = @frames
        if redirect?(response) && (frames || !step.expectation.expects?(response.status))
          return follow_redirect(request, response)
        end

        # This raises if the compression is broken, even if no step reads the body.
        response.body
        page = Page.new(request.path, response, request.host, kept_address(request, response))
        @redirects = 0
        @redirect = nil
        frames ? receive_frame(frames, page) : receive_page(step, request, page)
      end

      # Skips the remaining steps, as they would depend on one that failed.
      #
      #: () -> void
      def abandon
        @position = @steps.size
        @frames = @wait = @waiting = nil
        @redirects = 0
      end

      private

      #: () -> Step
      def current_step = @steps[@position]

      #: () -> RequestBuilder
      def builder = RequestBuilder.new(current_step, user, draws)

      #: (Step) -> Wire::Request
      def begin_step(step)
        @audience = @user.audience(step) if step.is_a?(Cable::SubscribeStep)
        audience = @audience
        return step_request unless audience
        return step.task(audience, @user, @draws, @shown || @user.page) if step.is_a?(Cable::Step)

        request = step_request
        receipt = step.receipt
        @wait = Cable::Wait.new(audience, receipt, @draws) if receipt
        request
      end

      # Several arrivals may share a user, so the visit keeps its own last page.
      #
      #: () -> Wire::Request
      def step_request
        step = current_step
        @source = @shown
        return @user.request_for(step, @shown&.address) { builder.request(@shown) } if step.repeats?

        own_builder = builder
        request = own_builder.request(@shown)
        @source = own_builder.source
        request
      end

      #: () -> Wire::Request?
      def frame_request
        frames = @frames
        frame = frames&.current
        return unless frames && frame

        @source = frames.page
        builder.frame_request(frame, frames.page)
      end

      # The address bar does not change for a frame, for an answer without a page, or for a form
      # that Turbo shows again with its errors.
      #
      #: (Wire::Request, Wire::Response) -> Wire::Url?
      def kept_address(request, response)
        source = @source
        return unless source

        form_again = !request.read? && request.header(RequestBuilder::TURBO_ID)
        no_page = response.status == 204 || redirect?(response)
        source.address if form_again || no_page || request.header("Turbo-Frame")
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

        url = user.resolve(location, request.url)
        @redirect = request.redirected(response.status, url, referrer_changes(request, url))
        @redirects += 1
      end

      # Another host learns less about the page that the request came from.
      #
      #: (Wire::Request, Wire::Url) -> Hash[String, String]
      def referrer_changes(request, url)
        source = @source
        leaves_host = source && url.host != request.host && url.host != source.address.host
        return RequestBuilder::NO_HEADERS unless source && leaves_host

        Referrer.new(user.target, source).headers(url.host, write: false)
      end

      #: (Step, Wire::Request, Page) -> void
      def receive_page(step, request, page)
        @page = page
        @signing_in ? @user.sign_in_page.remember(page) : check_still_signed_in(page)
        step.expectation.verify_status(page.response.status)
        choice = step.frames
        if choice && FrameQueue.needed?(page)
          frames = FrameQueue.new(page, choice, user.target, request.header("Turbo-Frame"))
          return @frames = frames if frames.current
        end
        finish_step(step, page)
      end

      # A broken frame is quick, so it fails the step. A sign-in is not timed, and goes on.
      #
      #: (FrameQueue, Page) -> void
      def receive_frame(frames, answer)
        check_frame(answer) unless @signing_in
        frames.receive(answer)
        finish_step(current_step, frames.page) unless frames.current
      end

      #: (Page) -> void
      def check_frame(answer)
        check_still_signed_in(answer)
        return if answer.response.status < 400

        raise Wire::Failure.new("the app answered a Turbo frame with an error", :status,
          advice: "mend it, or choose the frames to load with `frames:`")
      end

      #: (Step, Page) -> void
      def finish_step(step, page)
        step.expectation.verify_content(page, @draws)
        check_sign_in_worked(page) if @signing_in && steps_left == 1 && step.verb != "get"
        capture(step, page)
        @shown = page if @user.see(page)
        @frames = nil
        @waiting = @wait
        @position += 1 unless @waiting
      end

      # The task has checked the message. A step with a page of its own captures from that.
      #
      #: (Step, Wire::Response) -> void
      def receive_message(step, response)
        capture(step, Page.new("", response)) unless @waiting
        @wait = @waiting = nil
        @position += 1
      end

      #: (Step, Page) -> void
      def capture(step, page)
        step.captures.each { |capture| @draws.values[capture.name] = capture.take(page) }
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
          "and add an `expect` to the last step of `sign_in:`; " \
          "beside `tokens:`, pages also need `session:` or cookies"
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
