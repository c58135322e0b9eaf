# frozen_string_literal: true

# Pitchfork's workers. One that times out exits normally, like one that is reforked.
module PacelineProbe
  Hooks.on("Pitchfork::HttpServer") do |server|
    Hooks.after(server, :init_worker_process) do
      running = self #: untyped
      Worker.start("pitchfork", Pitchfork::VERSION,
        "cluster" => true, "workers" => running.worker_processes,
        "threads" => 1, "preload" => true)
    end
  end

  Hooks.on("Pitchfork::HttpServer::TimeoutHandler") do |handler|
    Hooks.before(handler, :call) { Worker.doom }
  end
end
