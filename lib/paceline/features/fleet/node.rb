# frozen_string_literal: true

module Paceline
  module Fleet
    # One item of Nomad's list of nodes.
    class Node < Run::Record
      # True if it can take a job of Paceline's.
      #
      #: () -> boolish
      def usable?
        raw("Status") == "ready" && raw("SchedulingEligibility") == "eligible" &&
          to_h.dig("Drivers", "raw_exec", "Healthy") && (raw("NodePool") || "default") == "default"
      end

      #: () -> Integer
      def free_mb
        reserved = to_h.dig("ReservedResources", "Memory", "MemoryMB").to_i
        to_h.dig("NodeResources", "Memory", "MemoryMB") - reserved
      end
    end
  end
end
