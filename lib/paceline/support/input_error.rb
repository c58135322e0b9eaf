# frozen_string_literal: true

module Paceline
  # Bad usage or input: the user has to change a flag or a file.
  class InputError < Error
    # Makes this flag the place of an input error from the block, and names it in the message.
    #
    #: [T] (String) { () -> T } -> T
    def self.about(flag)
      yield
    rescue InputError => error
      raise error.with("#{flag}: #{error.problem}", flag: flag)
    end

    #: () -> Integer
    def exit_status = 2

    private

    #: () -> Symbol
    def default_code = :bad_input
  end
end
