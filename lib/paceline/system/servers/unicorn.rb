# frozen_string_literal: true

module Paceline
  module Servers
    # Most of its settings have no flag, and its `listen` lines add up. So it gets a
    # config that runs the app's own and then has the last word.
    class Unicorn < Server
      #: (Site) -> Array[String]
      def command(site)
        config = site.write("#{name}.conf.rb", [*own_config(site), *settings(site), ""].join("\n"))
        executable("--env", rails_env, "--config-file", config, site.rackup)
      end

      #: () -> Hash[String, String?]
      def conflicts = {"workers" => needs_master, "threads" => lacks_threads}

      # On some Rubies a worker dies as it accepts, and the connection waits for
      # the next one to die. Nonsense shows that without troubling the app.
      #
      #: () -> String?
      def greeting = Knock::NONSENSE

      #: () -> Regexp?
      def failed_boot = /^A worker has ended: |reaped #<Process::Status: pid \d+ (exit [1-9]|SIG)/

      #: () -> Symbol
      def connections = :closed

      #: () -> String
      def stop_signal = "QUIT"

      private

      # Deployment tools set the working directory, which would lead out of the copy.
      #
      #: (Site) -> Array[String]
      def own_config(site)
        places = ["config/#{name}/#{rails_env}.rb", "config/#{name}.rb", "config/#{name}.conf.rb"]
        path = places.map { |place| File.join(site.root, place) }.find { |file| File.file?(file) }
        return [] unless path

        ["def working_directory(_path); end", "instance_eval(File.read(#{path.dump}, encoding: 'UTF-8'), #{path.dump})"]
      end

      #: (Site) -> Array[String]
      def settings(site)
        [<<~RUBY, ("worker_processes #{launch.workers}" if launch.workers), *own_settings].compact
          options = set[:listener_opts].values.first || {}
          listeners []
          listen #{site.address.dump}, options.reject { |key, _| key == :ipv6only }
          own_exit = set[:after_worker_exit]
          after_worker_exit do |server, worker, status|
            $stderr.puts "A worker has ended: \#{status}"
            own_exit.call(server, worker, status)
          end
        RUBY
      end

      #: () -> Array[String]
      def own_settings
        preload = launch.preload.nil? ? nil : "preload_app #{launch.preload}"
        ["[:pid, :stdout_path, :stderr_path, :user].each { |key| set[key] = nil }", preload].compact
      end
    end
  end
end
