# frozen_string_literal: true

module Paceline
  module Load
    # One request of a visit, and what came of it.
    class Exchange
      UNSENT = Request.new("GET", "(not sent)")

      attr_reader :visit #: Scenario::Visit
      attr_reader :request #: Request
      attr_reader :wire #: String
      attr_reader :response #: Response?
      attr_reader :failure #: Scenario::Failure?
      attr_reader :started #: Float
      attr_reader :finished #: Float

      # @rbs @planned: Float?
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
        @started = Clock.now
        @finished = 0.0
        @request = UNSENT
        @wire = ""
        @request = visit.request
        @wire = request.wire(visit.user.target, visit.user.cookies.header(request.path))
      rescue Scenario::Failure => failure
        self.fail(failure)
      end

      #: () -> void
      def begin
        @started = Clock.now
      end

      #: (Response) -> void
      def finish(response)
        @finished = Clock.now
        @response = response
      end

      #: (Scenario::Failure) -> void
      def fail(failure)
        @finished = Clock.now
        @failure = failure
      end

      #: () -> bool
      def over? = finished.positive?

      # Hands the answer to the visit. This is where pages are parsed, so it is
      # kept apart from `finish`, which stops the clock.
      #
      #: (Symbol) -> Run::Sample
      def conclude(phase)
        begin
          response&.then { |answer| visit.receive(request, answer) }
        rescue Scenario::Failure => error
          @failure = error
        end
        visit.abandon if failure
        sample(phase)
      end

      private

      #: (Symbol) -> Run::Sample
      def sample(phase)
        start = @planned || started
        Run::Sample.new(@endpoint, phase, start, finished - start).tap do |sample|
          sample.redirected = @redirected
          sample.wait = started - start
          sample.status = response&.status || 0
          sample.bytes = response&.body&.bytesize || 0
          failure&.then { |found| sample.fail(found.kind, complaint(found)) }
        end
      end

      #: (Scenario::Failure) -> String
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
