# frozen_string_literal: true

module Paceline
  module Load
    # One user. A slice is one step: a request, and any that it is redirected to.
    class Solo < Driver
      # @rbs @visit: Scenario::Visit?
      # @rbs @seed: Integer?
      # @rbs @steps_left: Integer

      # After a failure the action's other slices are empty, so that every variant
      # starts the next action in the same slice.
      #
      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &)
        visit = current_visit(slice)
        @steps_left -= 1
        exchanges = [] #: Array[Exchange]
        samples = [] #: Array[Sample]
        while visit.steps_left > @steps_left
          exchanges << @reactor.complete(@lines.next, Exchange.new(visit))
          samples << exchanges.fetch(-1).conclude(slice.phase)
        end
        last = exchanges.last
        url = exchanges.first&.request&.path if exchanges.all? { |exchange| exchange.request.read? }
        Work.new(samples, seconds: samples.sum(0.0, &:seconds), done: samples.count(&:ok?).to_f,
          answer: last&.response&.body, url: url, again: (-> { repeat(last) } if last&.request&.read?))
      end

      private

      #: (Exchange) -> String?
      def repeat(exchange)
        response = @reactor.complete(@lines.next, exchange.copy).response
        response.body if response && response.status == exchange.response&.status
      rescue Wire::Failure
        nil
      end

      #: (Slice) -> Scenario::Visit
      def current_visit(slice)
        visit = @visit
        return visit if visit && @seed == slice.seed && @steps_left.positive?

        @seed = slice.seed
        @visit = deck(slice).deal(@users.fetch(0)).tap { |dealt| @steps_left = dealt.steps_left }
      end
    end
  end
end
