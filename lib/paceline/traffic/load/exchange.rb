# frozen_string_literal: true

module Paceline
  module Load
    # One request of a visit, and its response or failure.
    class Exchange
      # Stands for a request that the visit could not build.
      UNSENT = Wire::Request.new("GET", "(not sent)")

      attr_reader :visit #: Scenario::Visit
      attr_reader :request #: Wire::Request

      # The bytes to send.
      attr_reader :wire #: String
      attr_reader :response #: Wire::Response?
      attr_reader :failure #: Wire::Failure?
      attr_reader :planned #: Float?
      attr_reader :started #: Float
      attr_reader :finished #: Float

      # @rbs @endpoint: Integer
      # @rbs @redirected: bool
      # @rbs @frame: bool

      # If there is a `planned` start, the request's time counts from then.
      #
      #: (Scenario::Visit, ?Float?) -> void
      def initialize(visit, planned = nil)
        @visit = visit
        @planned = planned
        @endpoint = visit.endpoint
        @redirected = visit.follow_up?
        @frame = visit.in_frame?
        @finished = 0.0
        @request = visit.request
        @wire = serialize(visit.user)
      rescue Wire::Failure => failure
        @request = UNSENT
        @wire = ""
        start_clock
        self.fail(failure)
      end

      #: (?Float) -> Float
      def start_clock(time = Clock.now)
        @started = time
      end

      #: (Wire::Response, Float) -> void
      def finish(response, time)
        @finished = (time > @started) ? time : Clock.now
        @response = response
      end

      #: (Wire::Failure) -> void
      def fail(failure)
        @finished = Clock.now
        @failure = failure
      end

      #: () -> bool
      def over? = @finished > 0.0

      # True if it loads a Turbo frame of the step's page.
      #
      #: () -> bool
      def frame? = @frame

      # An exchange that sends the same bytes again, outside the visit.
      #
      #: () -> Exchange
      def copy
        copy = dup
        copy.forget_outcome
        copy
      end

      # Gives the response to the visit, which checks it and may parse the page.
      # That takes time, so it is separate from `finish`, which stops the clock.
      #
      #: (Symbol) -> Sample
      def conclude(phase)
        start = @planned || @started
        sample = Sample.new(@endpoint, phase, start, @finished - start)
        sample.redirected = true if @redirected
        sample.wait = @started - start if @planned
        response = @response
        deliver(response, sample) if response
        failure = @failure
        return sample unless failure

        @visit.abandon
        sample.fail(failure.kind, "in the action `#{visit.name}`, #{outcome}: #{failure.message}")
        sample.reason = "#{outcome}: #{failure.reason}"
        sample
      end

      # The same when no other request is under way. Then a call's time is that of its own work.
      #
      #: (Symbol) -> Sample
      def conclude_alone(phase)
        sample = conclude(phase)
        call = request
        response = @response
        return sample unless call.is_a?(Scenario::CallRequest) && response && sample.ok?

        cost = CallCost.new(call.readings(response))
        sample.seconds = cost.own_time.wall
        sample.call_cost = cost
        sample
      end

      # The request and its status, for a message.
      #
      #: () -> String
      def outcome
        return "could not go on" if request.equal?(UNSENT)
        return "#{request} failed" if request.is_a?(Cable::Task)

        status = response&.status
        return "#{request} failed" if status && request.is_a?(Scenario::CallRequest)

        status ? "#{request} gave status #{status}" : "#{request} got no answer"
      end

      protected

      #: () -> void
      def forget_outcome
        @finished = 0.0
        @response = @failure = nil
      end

      private

      #: (Scenario::User) -> String
      def serialize(user)
        target = user.target
        bytes = @request.wire(target, user.cookies.header(@request.path, @request.host))
        target.labelled ? bytes.sub("\r\n", "\r\nX-Paceline-Endpoint: #{@endpoint}\r\n") : bytes
      end

      #: (Wire::Response, Sample) -> void
      def deliver(response, sample)
        sample.status = response.status
        sample.bytes = response.bytes
        @visit.receive(@request, response)
      rescue Wire::Failure => failure
        @failure = failure
      end
    end
  end
end
