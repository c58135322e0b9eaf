# frozen_string_literal: true

module Paceline
  module Servers
    module Jobs
      # GoodJob, in a process of its own whatever the app's `execution_mode`.
      class GoodJob < System
        #: (Integer?, Integer?) -> Hash[String, Array[String]]
        def self.own_config(workers, threads)
          lines = [("config.good_job.max_threads = #{threads}" if threads)]
          lines << "# Processes to start: #{workers}" if workers
          {"config/environments/production.rb" => lines.compact}
        end

        #: () -> String
        def queues_place = "`config.good_job.queues`"

        private

        #: () -> Array[String]
        def usual_command = executable("start")
      end
    end
  end
end
