# frozen_string_literal: true

module Paceline
  module Knobs
    # What the `threads` and `workers` knobs share: a whole number that goes both to the server and
    # to the variable that Rails apps read it from.
    #
    # @rbs module-self Knob
    module ServerCount
      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.public_send(:"#{name}=", count)
        launch.env[variable] = value
      end

      #: (Sandbox::Launch) -> String?
      def conflict(launch) = Servers::Server.for(launch).conflicts[name]

      private

      #: () -> String
      def variable = raise(NotImplementedError)

      #: () -> Range[Integer]
      def range = raise(NotImplementedError)

      #: () -> Integer
      def count = value.to_i

      #: (String, String) -> String
      def read(value, base) = Quantity.count(value, range).to_s
    end
  end
end
