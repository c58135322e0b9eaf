# frozen_string_literal: true

module Paceline
  module Host
    # One process at one moment.
    #
    # `started_at` is in seconds since the machine booted. It tells a process from a later one
    # with the same id. `reaped_cpu_seconds` is the time of the children that it has waited for.
    # `ps` gives neither, so both are zero there.
    ProcessStat = Struct.new(
      :pid, #: Integer
      :parent, #: Integer
      :group, #: Integer
      :state, #: String
      :name, #: String
      :started_at, #: Float
      :cpu_seconds, #: Float
      :reaped_cpu_seconds, #: Float
      keyword_init: true
    )

    class ProcessStat
      # False for a zombie: a process that has ended, and that its parent has not waited for yet.
      #
      #: () -> bool
      def alive? = !state.start_with?("Z", "X")
    end
  end
end
