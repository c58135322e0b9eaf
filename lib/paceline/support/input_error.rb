# frozen_string_literal: true

module Paceline
  # Bad usage or input: the user has to change a flag or a file.
  class InputError < Error
    # The file that is at fault, if the message names one.
    attr_reader :file #: String?

    # Puts a flag's name in front of the message of an input error from the block.
    #
    #: [T] (String) { () -> T } -> T
    def self.about(flag)
      yield
    rescue InputError => error
      raise InputError, "#{flag}: #{error.message}"
    end

    #: (?String?, ?file: String?) -> void
    def initialize(message = nil, file: nil)
      super(message)
      @file = file
    end

    #: () -> Integer
    def exit_status = 2
  end
end
