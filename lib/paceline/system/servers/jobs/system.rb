# frozen_string_literal: true

require "shellwords"

module Paceline
  module Servers
    module Jobs
      # A job system, whose workers take a server's place in a drain. To add one, write a subclass
      # in this folder, and a file in the probe's queues/. Both have the name of its Active Job
      # adapter.
      class System < Server
        # A command of `processes:` that starts these workers, in place of the usual one.
        attr_writer :own_command #: String?

        class << self
          #: () -> Hash[String, singleton(System)]
          def kinds
            all = Jobs.constants.sort.map { |name| Jobs.const_get(name) }
            all.select { |kind| kind < System }.to_h { |kind| [kind.adapter, kind] }
          end

          #: () -> String
          def adapter = name.to_s.split("::").fetch(-1).gsub(/\B[A-Z]/, "_\\0").downcase

          # The database connections that a worker needs besides those of its threads.
          #
          #: () -> Integer
          def spare_connections = 2

          # The lines that give its workers this size, by the place that they go to.
          #
          #: (Integer?, Integer?) -> Hash[String, Array[String]]
          def config(workers, threads)
            pool = threads ? ["pool: #{threads + spare_connections} # or more"] : [] #: Array[String]
            own_config(workers, threads).merge("config/database.yml" => pool)
          end

          private

          #: (Integer?, Integer?) -> Hash[String, Array[String]]
          def own_config(workers, threads) = raise(NotImplementedError)
        end

        #: () -> String
        def name = self.class.adapter

        # Matches a command that starts its workers.
        #
        #: () -> Regexp
        def pattern = /#{name}/

        # Where an app says which queues are worked on.
        #
        #: () -> String
        def queues_place = raise(NotImplementedError)

        # The shell ends as soon as one of several processes does.
        #
        #: (Location) -> Array[String]
        def command(location)
          line = @own_command || Shellwords.join(usual_command)
          return ["/bin/sh", "-c", line] if copies == 1

          start = "(#{Shellwords.join(["/bin/sh", "-c", line])}; kill -USR1 $$) & "
          ["/bin/sh", "-c", "trap 'exit 1' USR1; #{start * copies}wait"]
        end

        # The probe sizes the database pool by "threads".
        #
        #: (Proxies::Proxy?) -> Sandbox::Channel::message
        def probe_settings(proxy)
          threads = launch.threads
          {
            "job_workers" => (workers if launch.workers), "job_threads" => threads,
            "threads" => threads && threads + self.class.spare_connections
          }
        end

        #: () -> Integer
        def workers = [super, 1].max

        #: () -> bool
        def hooked? = true

        private

        #: () -> Array[String]
        def usual_command = executable

        # How many times the command is started.
        #
        #: () -> Integer
        def copies = workers
      end
    end
  end
end
