# frozen_string_literal: true

module Paceline
  module Load
    # One request of a visit, and what came of it.
    class Exchange
      UNSENT = Wire::Request.new("GET", "(not sent)")

      attr_reader :visit #: Scenario::Visit
      attr_reader :request #: Wire::Request
      attr_reader :wire #: String
      attr_reader :response #: Wire::Response?
      attr_reader :failure #: Wire::Failure?
      attr_reader :planned #: Float?
      attr_reader :started #: Float
      attr_reader :finished #: Float

      # @rbs @endpoint: Integer
      # @rbs @redirected: bool

      # With a `planned` start, the request's time counts from then.
      #
      #: (Scenario::Visit, ?Float?) -> void
      def initialize(visit, planned = nil)
        @visit = visit
        @planned = planned
        @endpoint = visit.endpoint
        @redirected = visit.redirected?
        @finished = 0.0
        @request = visit.request
        user = visit.user
        @wire = @request.wire(user.target, user.cookies.header(@request.path))
        @wire = @wire.sub("\r\n", "\r\nX-Paceline-Endpoint: #{@endpoint}\r\n") if user.target.labelled
      rescue Wire::Failure => failure
        @request = UNSENT
        @wire = ""
        self.begin
        self.fail(failure)
      end

      #: () -> Float
      def begin
        @started = Clock.now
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

      # The same bytes, to be sent once more outside the visit.
      #
      #: () -> Exchange
      def copy = dup.tap(&:reopen)

      #: () -> void
      def reopen
        @finished = 0.0
        @response = @failure = nil
      end

      # Hands the answer to the visit. This is where pages are parsed, so it is
      # kept apart from `finish`, which stops the clock.
      #
      #: (Symbol) -> Sample
      def conclude(phase)
        start = @planned || @started
        sample = Sample.new(@endpoint, phase, start, @finished - start)
        sample.redirected = true if @redirected
        sample.wait = @started - start if @planned
        response = @response
        hand_over(response, sample) if response
        failure = @failure or return sample

        @visit.abandon
        sample.fail(failure.kind, complaint(failure))
        sample
      end

      private

      #: (Wire::Response, Sample) -> void
      def hand_over(response, sample)
        sample.status = response.status
        sample.bytes = response.bytes
        @visit.receive(@request, response)
      rescue Wire::Failure => error
        @failure = error
      end

      #: (Wire::Failure) -> String
      def complaint(failure)
        what = if request.equal?(UNSENT)
          "could not go on"
        else
          "#{request} #{response ? "gave status #{response&.status}" : "got no answer"}"
        end
        "in the action `#{visit.name}`, #{what}: #{failure.message}"
      end
    end
  end
end
