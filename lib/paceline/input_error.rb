# frozen_string_literal: true

module Paceline
  # Bad usage or input: the user has to change a flag or a file.
  class InputError < Error
    #: () -> Integer
    def exit_status = 2
  end
end
