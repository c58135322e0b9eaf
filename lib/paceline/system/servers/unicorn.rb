# frozen_string_literal: true

module Paceline
  module Servers
    # Most of Unicorn's settings have no flag, and its `listen` lines add up. So it gets a config
    # file that runs the app's own config and then overrides it.
    class Unicorn < Server
      #: (Location) -> Array[String]
      def command(location)
        lines = [*app_config(location), *settings(location), ""]
        config = location.write("#{name}.conf.rb", lines.join("\n"))
        executable("--env", rails_env, "--config-file", config, location.rackup)
      end

      #: () -> Hash[String, String?]
      def conflicts = {"workers" => needs_master, "threads" => lacks_threads}

      # On some Rubies a worker crashes when it accepts a connection, and the connection then waits
      # for the next worker. An invalid request shows that, and never reaches the app.
      #
      #: () -> String?
      def first_request = ReadinessCheck::INVALID

      #: () -> Regexp?
      def failed_boot = /^A worker has ended: |reaped #<Process::Status: pid \d+ (exit [1-9]|SIG)/

      #: () -> Symbol
      def connections = :closed

      #: () -> String
      def stop_signal = "QUIT"

      private

      # Deployment tools set the working directory, which would lead out of the copy.
      #
      #: (Location) -> Array[String]
      def app_config(location)
        places = ["config/#{name}/#{rails_env}.rb", "config/#{name}.rb", "config/#{name}.conf.rb"]
        path = places.map { File.join(location.root, _1) }.find { File.file?(_1) }
        return [] unless path

        [
          "def working_directory(_path); end",
          "instance_eval(File.read(#{path.dump}, encoding: 'UTF-8'), #{path.dump})"
        ]
      end

      #: (Location) -> Array[String]
      def settings(location)
        count = "worker_processes #{launch.workers}" if launch.workers
        [<<~RUBY, count, *extra_settings].compact
          options = set[:listener_opts].values.first || {}
          listeners []
          listen #{location.address.dump}, options.reject { |key, _| key == :ipv6only }
          own_exit = set[:after_worker_exit]
          after_worker_exit do |server, worker, status|
            $stderr.puts "A worker has ended: \#{status}"
            own_exit.call(server, worker, status)
          end
        RUBY
      end

      #: () -> Array[String]
      def extra_settings
        no_paths = "[:pid, :stdout_path, :stderr_path, :user].each { |key| set[key] = nil }"
        preload = "preload_app #{launch.preload}" unless launch.preload.nil?
        [no_paths, preload].compact
      end
    end
  end
end
