# frozen_string_literal: true

# Thin's one process.
module PacelineProbe
  Hooks.on("Thin::Backends::TcpServer") do |backend|
    Hooks.after(backend, :connect) do
      running = self #: untyped
      next unless running.port.to_i == SETTINGS["port"]

      Worker.start("thin", Worker.version("thin"), "workers" => 1, "preload" => false,
        "threads" => running.threaded? ? running.threadpool_size : 1)
    end
  end
end
