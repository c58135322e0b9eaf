# frozen_string_literal: true

module Paceline
  module Servers
    # One process with an event loop, and a pool of threads if asked.
    class Thin < Server
      #: (Location) -> Array[String]
      def command(location)
        pool = ["--threaded", "--threadpool-size", launch.threads.to_s] if launch.threads.to_i > 1
        executable(
          "start", "--environment", rails_env, "--address", "127.0.0.1",
          "--port", location.port.to_s, "--rackup", location.rackup, *pool.to_a
        )
      end

      #: () -> Hash[String, String?]
      def conflicts
        no_fork = "Thin does not fork, so it has nothing to preload for. Use preload=off."
        {
          "workers" => ("Thin is one process. Use workers=1." if workers > 1),
          "preload" => (no_fork if launch.preload)
        }
      end

      #: () -> String
      def stop_signal = "INT"
    end
  end
end
