# frozen_string_literal: true

module Paceline
  module Scenario
    # The app answered a request with its sign-in page.
    class NotSignedIn < Wire::Failure
      #: (String, advice: String) -> void
      def initialize(asked_path, advice:)
        reason = "the app sent the user to its sign-in page"
        super(reason, advice: "they asked for #{asked_path}; #{advice}")
        @detail = "#{reason}; they asked for #{asked_path}"
      end
    end
  end
end
