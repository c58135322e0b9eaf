# frozen_string_literal: true

module PacelineProbe
  # In a command's trial run, each Ruby process reports its version and JIT when it ends.
  if SETTINGS["facts"]
    require_relative "observation"

    at_exit do
      require "rbconfig"
      PacelineProbe.publish("#{Process.pid}.facts", Observation.interpreter)
    end
  end
end
