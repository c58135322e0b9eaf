# frozen_string_literal: true

# Puma's workers. Its control and metrics endpoints are servers too, on other ports.
module PacelineProbe
  # Puma builds a response in a buffer that belongs to the connection. A thread clears it
  # after passing the connection on, when another thread may be writing the next response
  # there. So each thread gets a buffer of its own.
  module PumaBuffer
    # Before this version the buffer was the thread's. The bug is still in 8.2.1.
    SINCE = "6.0.1"

    #: () -> untyped
    def io_buffer
      thread = Thread.current
      thread.thread_variable_get(:paceline_buffer) ||
        thread.thread_variable_set(:paceline_buffer, Puma::IOBuffer.new)
    end
  end

  Hooks.on("Puma::Server") do |server|
    if Gem::Version.new(Puma::Const::PUMA_VERSION) >= Gem::Version.new(PumaBuffer::SINCE)
      Hooks.on("Puma::Client") { |client| client.prepend(PumaBuffer) }
    end

    Hooks.before(server, :run) do
      addresses = binder.ios.map { |io| io.to_io.local_address } # steep:ignore NoMethod
      next unless addresses.any? { |address| address.ip? && address.ip_port == SETTINGS["port"] }

      settings = instance_variable_get(:@options)
      workers = settings[:workers].to_i
      Worker.start("puma", Puma::Const::PUMA_VERSION,
        "cluster" => workers > 0, "workers" => [workers, 1].max,
        "threads" => settings[:max_threads].to_i,
        "preload" => workers > 0 && !!settings[:preload_app])
    end
  end

  # A worker that is killed while it loads the app leaves nothing in the log.
  Hooks.on("Puma::Cluster") do |cluster|
    spawned = [] #: Array[Integer]
    Hooks.before(cluster, :spawn_worker) do |arguments|
      $stderr.write("Puma starts a worker again.\n") if spawned.include?(arguments[0])
      spawned << arguments[0]
    end
  end

  # A fixed address would clash between variants, and may be beyond loopback.
  Hooks.on("Puma::DSL") do |dsl|
    Hooks.before(dsl, :activate_control_app) do |arguments|
      arguments[0] = "auto" if arguments[0].is_a?(String)
    end
  end

  unless SETTINGS["preload"].nil?
    Hooks.on("Puma::Launcher") do |launcher|
      Hooks.before(launcher, :initialize) do |arguments|
        arguments[0].configure { |flags| flags.preload_app!(SETTINGS["preload"]) }
      end
    end
  end
end
