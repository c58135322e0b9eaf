# frozen_string_literal: true

module Paceline
  module Scenario
    # What must come back from a call: the probe's own answer, and then what the step expects.
    class CallExpectation < Expectation
      # @rbs @own: Expectation

      #: (Expectation) -> void
      def initialize(own)
        super()
        @own = own
      end

      # The body says more than the status.
      #
      #: (Integer) -> void
      def verify_status(status)
      end

      #: (Page, Draws) -> void
      def verify_content(page, draws)
        return @own.verify_content(page, draws) if page.response.header("x-paceline-time")

        from_probe = page.response.status == 500 && !page.html?
        raise Wire::Failure.new(page.text[0, 600].to_s, :status) if from_probe

        raise Wire::Failure.new("the server answered with status #{page.response.status} " \
          "before Paceline's probe could", :status,
          advice: "use a server that loads config.ru with Rack's builder")
      end
    end
  end
end
