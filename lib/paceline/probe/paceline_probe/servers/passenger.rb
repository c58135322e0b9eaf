# frozen_string_literal: true

# Passenger's workers. Before 6.0.19 it knows no header with several values.
module PacelineProbe
  spawned = Process.pid

  Hooks.on("PhusionPassenger::RequestHandler") do |handler|
    Hooks.before(handler, :main_loop) do
      running = self #: untyped
      Worker.start("passenger", PhusionPassenger::VERSION_STRING,
        "cluster" => true, "threads" => running.concurrency,
        "preload" => Process.pid != spawned)
    end
  end

  Hooks.on("PhusionPassenger::Rack::ThreadHandlerExtension") do |extension|
    version = PhusionPassenger::VERSION_STRING #: String
    next if Gem::Version.new(version) >= Gem::Version.new("6.0.19")

    title = "Passenger #{version}"
    Hooks.before(extension, :generate_headers_array) do |arguments|
      arguments[1] = HeaderBridge.join(arguments[1], title)
    end
  end
end
