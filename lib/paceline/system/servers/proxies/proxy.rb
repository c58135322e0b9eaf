# frozen_string_literal: true

module Paceline
  module Servers
    module Proxies
      # A program in front of the server. Each is a file in this folder, named after it.
      class Proxy
        # Enough for what apps keep in public/, wherever the system keeps its own list.
        TYPES = {
          "text/html" => "html", "text/css" => "css", "text/javascript" => "js mjs", "text/plain" => "txt", "text/csv" => "csv",
          "application/json" => "json map", "application/xml" => "xml", "application/pdf" => "pdf", "application/wasm" => "wasm",
          "image/png" => "png", "image/jpeg" => "jpg jpeg", "image/gif" => "gif", "image/webp" => "webp", "image/avif" => "avif",
          "image/svg+xml" => "svg", "image/x-icon" => "ico", "font/woff" => "woff", "font/woff2" => "woff2"
        }.freeze #: Hash[String, String]

        attr_reader :launch #: Sandbox::Launch

        class << self
          #: (Sandbox::Launch) -> Proxy?
          def for(launch) = kinds[launch.proxy]&.new(launch)

          #: () -> Hash[String, singleton(Proxy)]
          def kinds = (Proxies.constants.sort - [:Proxy]).to_h { |constant| [constant.downcase.to_s, Proxies.const_get(constant)] }

          # The arguments for Rack::Sendfile: the header that hands it a file, and any mappings.
          #
          #: () -> Array[untyped]
          def sendfile = ["X-Sendfile"]
        end

        #: (Sandbox::Launch) -> void
        def initialize(launch)
          @launch = launch
        end

        # It stays in the foreground, listens on the first site and forwards to the second.
        #
        #: (Site, Site) -> Array[String]
        def command(site, upstream) = raise(NotImplementedError)

        # A variant's allocator and Ruby options are for the app alone.
        #
        #: (Site, Site) -> Hash[String, String]
        def environment(site, upstream) = Sandbox::Launch.user_env.slice("PATH", "LD_LIBRARY_PATH")

        # Why it cannot run on this machine, with the remedy.
        #
        #: () -> String?
        def objection = nil

        #: () -> String
        def stop_signal = "TERM"

        private

        # Through a link, no path of the user's has to be quoted for a config file.
        #
        #: (Site) -> void
        def link_public(site)
          own = File.join(site.root, "public")
          File.directory?(own) ? File.symlink(own, site.path("public")) : Dir.mkdir(site.path("public"))
        end
      end
    end
  end
end
