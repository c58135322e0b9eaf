# frozen_string_literal: true

module Paceline
  module Servers
    module Proxies
      # Serves public/ and X-Accel-Redirect, and keeps its connections to the server open.
      class Nginx < Proxy
        FILES = "/paceline-files/"
        TEMP_PATHS = %w[client_body proxy fastcgi uwsgi scgi].freeze #: Array[String]

        #: () -> Array[String | Array[Array[String]]]
        def self.sendfile = ["X-Accel-Redirect", [["/", FILES]]]

        #: (Location, Location) -> Array[String]
        def command(location, upstream)
          link_public(location)
          file = location.write("nginx.conf", config(location, upstream))
          [program.to_s, "-p", location.scratch, "-e", "stderr", "-c", file]
        end

        #: () -> String?
        def objection
          "nginx is not installed. Install it (apt-get install nginx-light)." unless program
        end

        private

        #: () -> String?
        def program = Sandbox::Executable.find("nginx")

        # Started by root, its worker would run as `nobody`, who cannot enter the workspace.
        #
        #: (Location, Location) -> String
        def config(location, upstream)
          <<~NGINX
            daemon off;
            #{"user root;" if Process.euid.zero?}
            pid nginx.pid;
            error_log stderr warn;
            worker_processes 1;
            worker_rlimit_nofile #{[Process.getrlimit(:NOFILE).last, 8192].min};
            events { worker_connections 4096; }
            http {
              types { #{TYPES.map { |type, endings| "#{type} #{endings};" }.join(" ")} }
              default_type application/octet-stream;
              access_log off;
              sendfile on;
              keepalive_requests 1000000;
              client_max_body_size 0;
              large_client_header_buffers 4 64k;
              underscores_in_headers on;
              #{TEMP_PATHS.map { |kind| "#{kind}_temp_path #{kind}_temp;" }.join(" ")}
              map $http_upgrade $connection_upgrade { default upgrade; "" ""; }
              upstream app {
                server #{upstream.address} max_fails=0;
                keepalive 512;
                keepalive_timeout 10s;
                keepalive_requests 1000000;
              }
              server {
                listen #{location.address} backlog=1024;
                root public;
                proxy_http_version 1.1;
                proxy_set_header Upgrade $http_upgrade;
                proxy_set_header Connection $connection_upgrade;
                proxy_set_header Host $http_host;
                proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
                proxy_buffer_size 64k;
                proxy_buffers 8 64k;
                proxy_read_timeout 1h;
                proxy_redirect off;
                location / { try_files $uri @app; error_page 405 = @app; }
                location @app { proxy_pass http://app; }
                location #{FILES} { internal; alias /; }
              }
            }
          NGINX
        end
      end
    end
  end
end
