# frozen_string_literal: true

module Paceline
  module Servers
    # Forked workers, with a fiber for each request.
    class Falcon < Server
      ENVIRONMENT = "config/environment.rb"

      #: (Location) -> Array[String]
      def command(location)
        preload = ["--preload", preloader(location)] if launch.preload
        url = "http://#{location.address}"
        executable("serve", "--bind", url, "--forked", "--count", workers.to_s, *preload.to_a)
      end

      # By default it logs JSON to a file, with a whole backtrace on one line.
      #
      #: (Location, Hash[String, String]) -> Hash[String, String]
      def environment(location, env) = {"CONSOLE_OUTPUT" => "Text"}.merge(env)

      #: () -> Hash[String, String?]
      def conflicts
        {"workers" => needs_master, "threads" => lacks_threads, "preload" => nothing_to_preload}
      end

      #: () -> Regexp?
      def failed_boot = /^Falcon starts a worker again/

      #: () -> String
      def stop_signal = "INT"

      private

      #: () -> String?
      def lacks_threads
        "Falcon runs requests in fibers, on one thread. Use threads=1." if launch.threads.to_i > 1
      end

      #: () -> String?
      def nothing_to_preload
        return if !launch.preload || File.file?(File.join(launch.dir, ENVIRONMENT))

        "Falcon preloads #{ENVIRONMENT}, which the app does not have. Use preload=off."
      end

      # Falcon uses `load`, after which config.ru would initialize the app a second time.
      #
      #: (Location) -> String
      def preloader(location)
        location.write("preload.rb", "require #{File.join(location.root, ENVIRONMENT).dump}\n")
      end
    end
  end
end
