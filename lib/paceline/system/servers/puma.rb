# frozen_string_literal: true

module Paceline
  module Servers
    # Flags win over the app's config file, whose hooks still run. No flag turns
    # preloading off, so the probe sets that.
    class Puma < Server
      # Paths that a config written for a real server could have are all replaced.
      #
      #: (Site) -> Array[String]
      def command(site)
        size = [] #: Array[String]
        size.push("--workers", launch.workers.to_s) if launch.workers
        size.push("--threads", "#{launch.threads}:#{launch.threads}") if launch.threads
        executable(
          "--environment", rails_env, "--bind", "tcp://#{site.address}", "--dir", site.root,
          "--pidfile", site.path("puma.pid"), "--state", site.path("puma.state"),
          "--redirect-stdout", site.log, "--redirect-stderr", site.log, "--redirect-append", *size, site.rackup
        )
      end

      #: () -> Hash[String, String?]
      def conflicts
        pointless = launch.preload && launch.workers == 0
        {"preload" => ("without workers, Puma has nothing to preload for. Use workers=1 or more." if pointless)}
      end

      #: () -> Regexp?
      def failed_boot = /Unable to (load application|start worker)|^Puma starts a worker again/
    end
  end
end
