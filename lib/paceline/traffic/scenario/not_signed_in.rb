# frozen_string_literal: true

module Paceline
  module Scenario
    # The app answered a request with its sign-in page.
    class NotSignedIn < Wire::Failure; end
  end
end
