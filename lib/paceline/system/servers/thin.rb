# frozen_string_literal: true

module Paceline
  module Servers
    # One process with an event loop, and a pool of threads if asked.
    class Thin < Server
      #: (Site) -> Array[String]
      def command(site)
        pool = (launch.threads.to_i > 1) ? ["--threaded", "--threadpool-size", launch.threads.to_s] : [] #: Array[String]
        executable("start", "--environment", rails_env, "--address", "127.0.0.1", "--port", site.port.to_s,
          "--rackup", site.rackup, *pool)
      end

      #: () -> Hash[String, String?]
      def conflicts
        {
          "workers" => ("Thin is one process. Use workers=1." if workers > 1),
          "preload" => ("Thin does not fork, so it has nothing to preload for. Use preload=off." if launch.preload)
        }
      end

      #: () -> String
      def stop_signal = "INT"
    end
  end
end
