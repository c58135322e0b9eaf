# frozen_string_literal: true

module Paceline
  module Servers
    # Flags win over the app's config file, whose hooks still run. No flag turns
    # preloading off, so the probe sets that.
    class Puma < Server
      # The app's config may name paths on a production server, so all paths are replaced.
      #
      #: (Location) -> Array[String]
      def command(location)
        size = [] #: Array[String]
        size.push("--workers", launch.workers.to_s) if launch.workers
        size.push("--threads", "#{launch.threads}:#{launch.threads}") if launch.threads
        executable(
          "--environment", rails_env, "--bind", "tcp://#{location.address}", "--dir", location.root,
          "--pidfile", location.path("puma.pid"), "--state", location.path("puma.state"),
          "--redirect-stdout", location.log, "--redirect-stderr", location.log, "--redirect-append",
          *size, location.rackup
        )
      end

      #: () -> Hash[String, String?]
      def conflicts
        return {} unless launch.preload && launch.workers == 0

        {"preload" => "without workers, Puma has nothing to preload for. Use workers=1 or more."}
      end

      #: () -> Regexp?
      def failed_boot = /Unable to (load application|start worker)|^Puma starts a worker again/
    end
  end
end
