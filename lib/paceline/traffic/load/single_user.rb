# frozen_string_literal: true

module Paceline
  module Load
    # One user. A slice is one step: a request, its redirects, and the frames of its page.
    class SingleUser < Driver
      # @rbs @visit: Scenario::Visit?
      # @rbs @seed: Integer?
      # @rbs @steps_left: Integer

      # After a failure, the action's remaining slices are empty. So every variant starts
      # the next action in the same slice.
      #
      #: (Slice) ?{ () -> RequestLog } -> Work
      def perform(slice, &)
        visit = current_visit(slice)
        @steps_left -= 1
        exchanges = [] #: Array[Exchange]
        samples = [] #: Array[Sample]
        while visit.steps_left > @steps_left
          exchange = @reactor.complete(@pool.next, Exchange.new(visit))
          exchanges << exchange
          samples << exchange.conclude_alone(slice.phase)
        end
        work(exchanges, samples)
      end

      #: (Slice) -> Integer?
      def next_endpoint(slice)
        visit = current_visit(slice)
        visit.endpoint unless visit.done?
      end

      private

      #: (Slice) -> Scenario::Visit
      def current_visit(slice)
        visit = @visit
        return visit if visit && @seed == slice.seed && @steps_left.positive?

        visit = deck(slice).deal(@users.fetch(0))
        @seed = slice.seed
        @steps_left = visit.steps_left
        @visit = visit
      end

      #: (Array[Exchange], Array[Sample]) -> Work
      def work(exchanges, samples)
        page_at = exchanges.rindex { |exchange| !exchange.frame? }.to_i
        shown = exchanges.drop(page_at)
        requests = exchanges.map(&:request)
        url = requests.first&.url&.to_a&.join if requests.all?(&:read?)
        again = -> { joined(shown.map { repeat(_1) }) } if shown.first&.request&.read?
        Work.new(samples, seconds: busy_seconds(samples), done: samples.count(&:ok?).to_f,
          answer: joined(shown.map { _1.response&.body }), endpoint: samples[page_at]&.endpoint,
          url: url, again: again)
      end

      # The wait for a message starts with its write, and that time must not count twice.
      #
      #: (Array[Sample]) -> Float
      def busy_seconds(samples)
        last = samples.last
        return samples.sum(0.0, &:seconds) unless last && last.start <= samples.fetch(0).start

        [last.seconds, samples[0...-1].to_a.sum(0.0, &:seconds)].max
      end

      # A page and its frames are compared as one body.
      #
      #: (Array[String?]) -> String?
      def joined(bodies)
        return bodies.first if bodies.size <= 1

        bodies.join if bodies.all?
      end

      #: (Exchange) -> String?
      def repeat(exchange)
        response = @reactor.complete(@pool.next, exchange.copy).response
        response.body if response && response.status == exchange.response&.status
      rescue Wire::Failure
        nil
      end
    end
  end
end
