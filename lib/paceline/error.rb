# frozen_string_literal: true

module Paceline
  # A failure that is told to the user as a message, with no backtrace. The
  # message names the cause, the place and the remedy.
  class Error < StandardError
    #: () -> Integer
    def exit_status = 3
  end
end
