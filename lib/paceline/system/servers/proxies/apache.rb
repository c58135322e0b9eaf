# frozen_string_literal: true

require "etc"

module Paceline
  module Servers
    module Proxies
      # The event MPM with mod_proxy. It serves public/, and X-Sendfile through mod_xsendfile.
      class Apache < Proxy
        MODULES = %w[mpm_event unixd authz_core mime setenvif proxy proxy_http xsendfile].freeze #: Array[String]
        FOLDERS = %w[/usr/lib/apache2/modules /usr/lib64/httpd/modules /usr/lib/httpd/modules /usr/lib/apache2].freeze #: Array[String]

        #: (Site, Site) -> Array[String]
        def command(site, upstream)
          link_public(site)
          site.write("mime.types", TYPES.map { |type, endings| "#{type} #{endings}\n" }.join)
          file = site.write("apache.conf", config(site, upstream))
          [*without_root, program.to_s, "-d", site.scratch, "-f", file, "-D", "FOREGROUND"]
        end

        #: () -> String?
        def objection
          unless program && modules
            return "Apache with mod_xsendfile is not installed. Install them (apt-get install apache2 libapache2-mod-xsendfile)."
          end

          "Apache does not serve as root. Run Paceline as another user." if Process.euid.zero? && !Sandbox::Executable.find("setpriv")
        end

        private

        #: () -> String?
        def program = Sandbox::Executable.find("apache2") || Sandbox::Executable.find("httpd")

        #: () -> String?
        def modules = FOLDERS.find { |folder| File.file?("#{folder}/mod_xsendfile.so") }

        # Apache does not serve as root, and nobody else can enter root's workspace.
        # So it runs as nobody, and of all root's powers keeps the access to files.
        #
        #: () -> Array[String]
        def without_root
          return [] unless Process.euid.zero?

          nobody = Etc.getpwnam("nobody")
          [Sandbox::Executable.find("setpriv").to_s, "--reuid=#{nobody.uid}", "--regid=#{nobody.gid}", "--clear-groups",
            "--inh-caps=+dac_override", "--ambient-caps=+dac_override"]
        end

        # A module that has no file is built in.
        #
        #: () -> String
        def load_modules
          files = MODULES.to_h { |name| [name, "#{modules}/mod_#{name}.so"] }.select { |_, file| File.file?(file) }
          files.map { |name, file| "LoadModule #{name}_module #{file}" }.join("\n")
        end

        # One process of a fixed size, so that none comes or goes in a round.
        #
        #: (Site, Site) -> String
        def config(site, upstream)
          <<~APACHE
            #{load_modules}
            ServerName localhost
            Listen #{site.address}
            PidFile apache.pid
            DefaultRuntimeDir .
            ErrorLog #{File.basename(site.log)}
            TypesConfig mime.types
            ServerLimit 1
            StartServers 1
            ThreadsPerChild 64
            MaxRequestWorkers 64
            MinSpareThreads 1
            MaxSpareThreads 128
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
            SetEnvIfExpr "%{REQUEST_METHOD} in {'GET', 'HEAD'} && -f '%{DOCUMENT_ROOT}%{REQUEST_URI}'" no-proxy
            ProxyPreserveHost On
            ProxyPass / http://#{upstream.address}/ nocanon retry=0 ttl=10
          APACHE
        end
      end
    end
  end
end
