# frozen_string_literal: true

module Paceline
  module Servers
    module Jobs
      # Sidekiq, for its own jobs and for Active Job's.
      class Sidekiq < System
        #: () -> Integer
        def self.spare_connections = 0

        #: (Integer?, Integer?) -> Hash[String, Array[String]]
        def self.own_config(workers, threads)
          lines = [(":concurrency: #{threads}" if threads)]
          lines << "# Processes to start: #{workers}" if workers
          {"config/sidekiq.yml" => lines.compact}
        end

        #: () -> String
        def queues_place = "`:queues:` in config/sidekiq.yml"
      end
    end
  end
end
