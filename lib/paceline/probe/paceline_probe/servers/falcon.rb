# frozen_string_literal: true

# Falcon's workers. The master knows their number, and whether the app is loaded, as it forks.
module PacelineProbe
  shape = {"cluster" => true, "threads" => 1} #: Hash[String, untyped]

  Hooks.on("Async::Container::Generic") do |container|
    Hooks.before(container, :run) do |arguments|
      shape["workers"] ||= arguments[0].to_h[:count]
      required = $LOADED_FEATURES.include?(File.expand_path("config/environment.rb"))
      shape["preload"] = required || !!RailsApp.application
    end
  end

  # A worker that cannot load the app exits as if all were well.
  Hooks.on("Async::Container::Statistics") do |statistics|
    Hooks.before(statistics, :restart!) { $stderr.write("Falcon starts a worker again.\n") }
  end

  Hooks.on("Falcon::Server") do |server|
    Hooks.before(server, :run) { Worker.start("falcon", Worker.version("falcon"), shape) }
  end
end
