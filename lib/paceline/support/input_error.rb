# frozen_string_literal: true

module Paceline
  # Bad usage or input: the user has to change a flag or a file.
  class InputError < Error
    # Puts a flag's name in front of a complaint of the block's.
    #
    #: [T] (String) { () -> T } -> T
    def self.about(flag)
      yield
    rescue InputError => error
      raise InputError, "#{flag}: #{error.message}"
    end

    #: () -> Integer
    def exit_status = 2
  end
end
