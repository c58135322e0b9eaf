# frozen_string_literal: true

module Paceline
  # A failure that is told to the user as a message, with no backtrace. The
  # message names the cause, the place and the remedy.
  class Error < StandardError
    # What the system said, without the call and the path that Ruby adds.
    #
    #: (SystemCallError) -> String
    def self.reason(error) = error.message.sub(/ [@-] .*/m, "")

    #: () -> Integer
    def exit_status = 3
  end
end
