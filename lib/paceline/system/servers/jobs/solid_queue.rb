# frozen_string_literal: true

module Paceline
  module Servers
    module Jobs
      # Solid Queue. Its supervisor forks the workers, so the probe sets their number.
      class SolidQueue < System
        START = 'require "./config/environment"; SolidQueue::Supervisor.start'

        #: (Integer?, Integer?) -> Hash[String, Array[String]]
        def self.own_config(workers, threads)
          lines = [("processes: #{workers}" if workers), ("threads: #{threads}" if threads)]
          {"config/queue.yml, in `workers:`" => lines.compact}
        end

        #: () -> String
        def title = "Solid Queue"

        #: () -> Regexp
        def pattern = %r{solid_queue|bin/jobs}

        #: () -> String
        def queues_place = "`workers:` in config/queue.yml"

        private

        #: () -> Array[String]
        def usual_command = [launch.ruby.path, "-e", START]

        #: () -> Integer
        def copies = 1
      end
    end
  end
end
