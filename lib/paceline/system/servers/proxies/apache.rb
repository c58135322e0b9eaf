# frozen_string_literal: true

require "etc"

module Paceline
  module Servers
    module Proxies
      # The event MPM with mod_proxy. It serves public/, and X-Sendfile through mod_xsendfile.
      class Apache < Proxy
        MODULES = %w[
          mpm_event unixd authz_core mime setenvif proxy proxy_http xsendfile
        ].freeze #: Array[String]
        FOLDERS = %w[
          /usr/lib/apache2/modules /usr/lib64/httpd/modules /usr/lib/httpd/modules /usr/lib/apache2
        ].freeze #: Array[String]
        IS_PUBLIC_FILE =
          "%{REQUEST_METHOD} in {'GET', 'HEAD'} && -f '%{DOCUMENT_ROOT}%{REQUEST_URI}'"

        #: (Location, Location) -> Array[String]
        def command(location, upstream)
          link_public(location)
          types = TYPES.map { |type, endings| "#{type} #{endings}\n" }
          location.write("mime.types", types.join)
          file = location.write("apache.conf", config(location, upstream))
          [*without_root, program.to_s, "-d", location.scratch, "-f", file, "-D", "FOREGROUND"]
        end

        #: () -> String?
        def objection
          if !program || !modules
            "Apache with mod_xsendfile is not installed. " \
              "Install them (apt-get install apache2 libapache2-mod-xsendfile)."
          elsif Process.euid.zero? && !setpriv
            "Apache does not serve as root. Run Paceline as another user."
          end
        end

        private

        #: () -> String?
        def program = Sandbox::Executable.find("apache2") || Sandbox::Executable.find("httpd")

        #: () -> String?
        def setpriv = Sandbox::Executable.find("setpriv")

        #: () -> String?
        def modules = FOLDERS.find { |folder| File.file?("#{folder}/mod_xsendfile.so") }

        # Apache does not serve as root, and other users cannot enter root's workspace. So it runs
        # as `nobody`, and keeps only root's access to files.
        #
        #: () -> Array[String]
        def without_root
          return [] unless Process.euid.zero?

          nobody = Etc.getpwnam("nobody")
          [
            setpriv.to_s, "--reuid=#{nobody.uid}", "--regid=#{nobody.gid}", "--clear-groups",
            "--inh-caps=+dac_override", "--ambient-caps=+dac_override"
          ]
        end

        # A module that has no file is built in.
        #
        #: () -> String
        def load_modules
          MODULES.filter_map do |name|
            file = "#{modules}/mod_#{name}.so"
            "LoadModule #{name}_module #{file}" if File.file?(file)
          end.join("\n")
        end

        # One process with a fixed number of threads, so that none starts or ends during a round.
        # A WebSocket holds a thread for as long as it is open.
        #
        #: (Location, Location) -> String
        def config(location, upstream)
          threads = 64 + launch.websockets
          <<~APACHE
            #{load_modules}
            ServerName localhost
            Listen #{location.address}
            PidFile apache.pid
            DefaultRuntimeDir .
            ErrorLog #{File.basename(location.log)}
            TypesConfig mime.types
            ServerLimit 1
            StartServers 1
            ThreadLimit #{threads}
            ThreadsPerChild #{threads}
            MaxRequestWorkers #{threads}
            MinSpareThreads 1
            MaxSpareThreads #{2 * threads}
            AsyncRequestWorkerFactor 16
            MaxKeepAliveRequests 0
            KeepAliveTimeout 75
            Timeout 3600
            LimitRequestFieldSize 65536
            AllowEncodedSlashes NoDecode
            EnableSendfile On
            DocumentRoot public
            XSendFile On
            XSendFilePath /
            SetEnvIfExpr "#{IS_PUBLIC_FILE}" no-proxy
            ProxyPreserveHost On
            ProxyPass / http://#{upstream.address}/ nocanon retry=0 ttl=10 upgrade=websocket
          APACHE
        end
      end
    end
  end
end
