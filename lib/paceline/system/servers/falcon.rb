# frozen_string_literal: true

module Paceline
  module Servers
    # Forked workers, with a fiber for each request.
    class Falcon < Server
      ENVIRONMENT = "config/environment.rb"

      #: (Site) -> Array[String]
      def command(site)
        preload = launch.preload ? ["--preload", preloader(site)] : [] #: Array[String]
        executable("serve", "--bind", "http://#{site.address}", "--forked", "--count", workers.to_s, *preload)
      end

      # In a file it would log JSON, with a whole backtrace on one line.
      #
      #: (Site, Hash[String, String]) -> Hash[String, String]
      def environment(site, env) = {"CONSOLE_OUTPUT" => "Text"}.merge(env)

      #: () -> Hash[String, String?]
      def conflicts
        threads = "Falcon runs requests in fibers, on one thread. Use threads=1." if launch.threads.to_i > 1
        if launch.preload && !File.file?(File.join(launch.dir, ENVIRONMENT))
          preload = "Falcon preloads #{ENVIRONMENT}, which the app does not have. Use preload=off."
        end
        {"workers" => needs_master, "threads" => threads, "preload" => preload}
      end

      #: () -> Regexp?
      def failed_boot = /^Falcon starts a worker again/

      #: () -> String
      def stop_signal = "INT"

      private

      # Falcon uses `load`, after which config.ru would initialize the app a second time.
      #
      #: (Site) -> String
      def preloader(site) = site.write("preload.rb", "require #{File.join(site.root, ENVIRONMENT).dump}\n")
    end
  end
end
