# frozen_string_literal: true

module Paceline
  # A failure that is told to the user as a message, with no backtrace. The
  # message names the cause, the place and the remedy.
  class Error < StandardError
    # The name of the variant that failed, if the failure is one variant's.
    attr_accessor :variant #: String?

    # Marks a failure of the block as that variant's.
    #
    #: [T] (String) { () -> T } -> T
    def self.blame(variant)
      yield
    rescue Error => error
      error.variant ||= variant
      raise
    end

    # What the system said, without the call and the path that Ruby adds.
    #
    #: (SystemCallError) -> String
    def self.reason(error) = error.message.sub(/ [@-] .*/m, "")

    #: () -> Integer
    def exit_status = 3
  end
end
