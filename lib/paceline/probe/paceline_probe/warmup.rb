# frozen_string_literal: true

module PacelineProbe
  # Calls `Process.warmup` before a loaded app forks, or disarms the app's own
  # call. With neither setting, it only tells whether the app makes that call.
  module Warmup
    # Prepended to Process.
    module Calls
      #: () -> bool
      def warmup
        return true if SETTINGS["warmup"] == "off"

        Warmup.pid ||= Process.pid
        super # steep:ignore
      end

      #: () -> Integer
      def _fork
        Process.send(:warmup) if Warmup.due?
        super # steep:ignore
      end
    end

    # Prepended to Observation.
    module Facts
      #: () -> Hash[String, untyped]
      def facts
        super.merge("warmup" => ![nil, Process.pid].include?(Warmup.pid)) # steep:ignore
      end
    end

    # @rbs!
    #   attr_accessor self.pid: Integer?
    #   attr_accessor self.built: bool?

    class << self
      # The process that was warmed up, and whether a Rack app has been built.
      attr_accessor :pid, :built

      #: () -> bool
      def due?
        return false if SETTINGS["warmup"] != "on" || pid || Worker.started?

        app = RailsApp.application
        app ? app.initialized? : !!built
      end
    end

    Observation.singleton_class.prepend(Facts)
    Hooks.patch(Process.singleton_class, Calls) if Process.respond_to?(:warmup)
    Hooks.on("Rack::Builder") { |builder| Hooks.after(builder, :to_app) { Warmup.built = true } }
  end
end
