# frozen_string_literal: true

module Paceline
  module Sandbox
    # What a Stopwatch measured for one run of a command.
    #
    # `status` is the raw wait status. `peak_mb` is nil if the command is too small to tell from
    # its parent. `left_running` is true if a process that it started is still there.
    Timing = Struct.new(
      :status, #: Integer
      :start, #: Float
      :seconds, #: Float
      :user_seconds, #: Float
      :system_seconds, #: Float
      :context_switches, #: Integer
      :peak_mb, #: Float?
      :left_running, #: bool
      keyword_init: true
    )

    class Timing
      #: () -> Float
      def cpu_seconds = user_seconds + system_seconds
    end
  end
end
