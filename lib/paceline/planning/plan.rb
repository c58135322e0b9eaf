# frozen_string_literal: true

module Paceline
  # Reads flags and paceline.yml into a plan: typed, frozen values that say what an experiment will
  # do. Bad input stops here, before anything runs.
  module Plan
    # The command line's flags by name, as the parser gives them.
    # @rbs! type flags = Hash[String, untyped]
  end
end
