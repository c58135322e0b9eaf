# frozen_string_literal: true

module PacelineProbe
  # In a command's trial run, each Ruby process tells at its end what it was.
  if SETTINGS["facts"]
    require_relative "observation"

    at_exit do
      require "rbconfig"
      PacelineProbe.publish("#{Process.pid}.facts", Observation.interpreter)
    end
  end
end
