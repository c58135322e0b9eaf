# frozen_string_literal: true

# Unicorn's workers. Up to 6.1 it knows no header with several values.
module PacelineProbe
  Hooks.on("Unicorn::HttpServer") do |server|
    Hooks.after(server, :init_worker_process) do
      running = self #: untyped
      Worker.start("unicorn", Unicorn::Const::UNICORN_VERSION,
        "cluster" => true, "workers" => running.worker_processes,
        "threads" => 1, "preload" => !!running.preload_app)
    end

    Hooks.after(server, :initialize) do
      next if respond_to?(:append_header, true)

      title = "Unicorn #{Unicorn::Const::UNICORN_VERSION}"
      Hooks.before(server, :http_response_write) do |arguments|
        arguments[2] = HeaderBridge.join(arguments[2], title)
      end
    end
  end
end
