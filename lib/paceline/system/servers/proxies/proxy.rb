# frozen_string_literal: true

module Paceline
  module Servers
    module Proxies
      # A program in front of the server. To add one, write a subclass in this folder, named after
      # the program.
      class Proxy
        # The usual types of files in public/. Each system keeps its own list in another place.
        TYPES = {
          "text/html" => "html", "text/css" => "css", "text/javascript" => "js mjs",
          "text/plain" => "txt", "text/csv" => "csv", "application/json" => "json map",
          "application/xml" => "xml", "application/pdf" => "pdf", "application/wasm" => "wasm",
          "image/png" => "png", "image/jpeg" => "jpg jpeg", "image/gif" => "gif",
          "image/webp" => "webp", "image/avif" => "avif", "image/svg+xml" => "svg",
          "image/x-icon" => "ico", "font/woff" => "woff", "font/woff2" => "woff2"
        }.freeze #: Hash[String, String]

        attr_reader :launch #: Sandbox::Launch

        class << self
          #: (Sandbox::Launch) -> Proxy?
          def for(launch) = kinds[launch.proxy]&.new(launch)

          #: () -> Hash[String, singleton(Proxy)]
          def kinds
            names = Proxies.constants.sort - [:Proxy]
            names.to_h { |name| [name.downcase.to_s, Proxies.const_get(name)] }
          end

          # The arguments for Rack::Sendfile: the header that hands it a file, and any mappings.
          #
          #: () -> Array[String | Array[Array[String]]]
          def sendfile = ["X-Sendfile"]
        end

        #: (Sandbox::Launch) -> void
        def initialize(launch)
          @launch = launch
        end

        # The command must stay in the foreground. It listens at `location`, and forwards to
        # `upstream`.
        #
        #: (Location, Location) -> Array[String]
        def command(location, upstream) = raise(NotImplementedError)

        # A variant's allocator and Ruby options are for the app alone.
        #
        #: (Location, Location) -> Hash[String, String]
        def environment(location, upstream)
          Sandbox::Launch.user_env.slice("PATH", "LD_LIBRARY_PATH")
        end

        # Why it cannot run on this machine, with the remedy.
        #
        #: () -> String?
        def objection = nil

        #: () -> String
        def stop_signal = "TERM"

        private

        # With a link, the config file needs no quoted path of the user's.
        #
        #: (Location) -> void
        def link_public(location)
          folder = File.join(location.root, "public")
          link = location.path("public")
          File.directory?(folder) ? File.symlink(folder, link) : Dir.mkdir(link)
        end
      end
    end
  end
end
