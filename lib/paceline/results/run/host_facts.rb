# frozen_string_literal: true

module Paceline
  module Run
    # What a run recorded about its machine.
    class HostFacts < Record
      def system = raw("system") #: String?
      def cpu = raw("cpu") #: String?
      def cores = raw("cores") #: Integer?

      # True if the machine has /proc.
      def proc? = !!raw("proc") #: bool
    end
  end
end
