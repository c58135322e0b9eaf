# frozen_string_literal: true

module PacelineProbe
  # Sets up the app's own Rack::Sendfile for the proxy that is really there, as its
  # production config would. With the wrong header every download is empty, and quick.
  module Sendfile
    # The arguments after the app. Nil leaves the app as it is.
    WANTED = SETTINGS["sendfile"] #: Array[untyped]?

    # @rbs!
    #   attr_accessor self.header: String?

    class << self
      # What this process hands files over with, if it has the middleware.
      attr_accessor :header
    end

    if (wanted = WANTED)
      Hooks.on("Rack::Sendfile") do |middleware|
        Hooks.before(middleware, :initialize) do |arguments|
          unless wanted.first || arguments[1].to_s.empty?
            PacelineProbe.report("sendfile_off", arguments[1].to_s)
          end
          arguments[1..-1] = wanted
          Sendfile.header = wanted.first
        end
      end

      # Newer versions of Rails leave the middleware out unless a header is set.
      Hooks.on("Rails::Application::DefaultMiddlewareStack") do |stack|
        Hooks.before(stack, :initialize) do |arguments|
          arguments[1].action_dispatch.x_sendfile_header ||= wanted.first
        end
      end
    end
  end
end
