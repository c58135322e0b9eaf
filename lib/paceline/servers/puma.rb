# frozen_string_literal: true

module Paceline
  module Servers
    # How Puma is run. Flags win over the app's config file, whose hooks still run.
    module Puma
      # The gems that it needs in the app's bundle.
      GEMS = %w[puma rack].freeze #: Array[String]

      STOP_SIGNAL = "TERM"

      # A master starts a worker that cannot load the app again and again, for ever.
      FAILED_BOOT = /Unable to (load application|start worker)/

      # Paths that a config written for a real server could have are all replaced.
      #
      #: (Sandbox::Launch, root: String, port: Integer, scratch: String, log: String) -> Array[String]
      def self.arguments(launch, root:, port:, scratch:, log:)
        size = [] #: Array[String]
        size.push("--workers", launch.workers.to_s) if launch.workers
        size.push("--threads", "#{launch.threads}:#{launch.threads}") if launch.threads
        [
          "puma", "--environment", launch.env.fetch("RAILS_ENV"), "--bind", "tcp://127.0.0.1:#{port}", "--dir", root,
          "--pidfile", File.join(scratch, "puma.pid"), "--state", File.join(scratch, "puma.state"),
          "--redirect-stdout", log, "--redirect-stderr", log, "--redirect-append",
          *size, File.join(root, "config.ru")
        ]
      end
    end
  end
end
