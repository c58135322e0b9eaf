# frozen_string_literal: true

module PacelineProbe
  # Finds the workers of a server that the probe has no hooks for. Each process
  # that has built a Rack app stands by, and Paceline picks those that serve.
  module Standby
    # A preloading master's children have the app too.
    module Forks
      #: () -> Integer
      def _fork
        pid = super # steep:ignore
        Standby.announce if pid == 0 && Standby.loaded
        pid
      end
    end

    # @rbs!
    #   attr_accessor self.loaded: bool?

    class << self
      attr_accessor :loaded

      #: () -> void
      def announce
        return if Worker.started?

        self.loaded = true
        Worker.listen
        PacelineProbe.publish("#{Process.pid}.standby", Process.ppid)
      end

      #: () -> Hash[String, untyped]
      def serve
        Worker.start(SETTINGS["server"], nil, "adopted" => true)
        {}
      end
    end

    if SETTINGS["standby"]
      Hooks.on("Rack::Builder") { |builder| Hooks.after(builder, :to_app) { Standby.announce } }
      Hooks.patch(Process.singleton_class, Forks) if Process.respond_to?(:_fork)
    end
  end
end
