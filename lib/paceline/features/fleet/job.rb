# frozen_string_literal: true

module Paceline
  module Fleet
    # One round as a batch job. Nomad places it, and places it again if its node is lost.
    class Job
      # One item of Nomad's list of jobs.
      class Status < Run::Record
        def id = required("ID") #: String
        def dead? = raw("Status") == "dead" #: bool
        def running? = count("Running").positive? #: bool
        def failures? = count("Failed").positive? #: bool

        private

        #: (String) -> Integer
        def count(state) = to_h.dig("JobSummary", "Summary", TASK, state).to_i
      end

      # Nothing listens on this port. Nomad gives a port to only one job on a node, so reserving it
      # keeps every other Paceline job off that node.
      PORT = 19_777
      TASK = "round"
      RETRIES = 2
      SECOND = 1_000_000_000

      GROUP = {
        "Name" => TASK,
        "Networks" => [{"ReservedPorts" => [{"Label" => "paceline", "Value" => PORT}]}],
        "RestartPolicy" => {"Attempts" => 0, "Mode" => "fail"},
        "ReschedulePolicy" => {
          "Attempts" => RETRIES, "Interval" => 86_400 * SECOND,
          "Delay" => 5 * SECOND, "DelayFunction" => "constant"
        }
      }.freeze #: Run::Record::json

      # Paths in an allocation's folder.
      CODE = "local/code"
      RUN = "alloc/data/run"

      attr_reader :id #: String

      # @rbs @nomad: Nomad

      #: (Nomad, String) -> void
      def initialize(nomad, id)
        @nomad = nomad
        @id = id
      end

      #: (Assignment, command: Array[String], artifact: String?, memory_mb: Integer) -> void
      def submit(assignment, command:, artifact:, memory_mb:)
        arguments = [*command.drop(1), "round", assignment.encode]
        task = {
          "Name" => TASK, "Driver" => "raw_exec", "KillTimeout" => 20 * SECOND,
          "Resources" => {"MemoryMB" => memory_mb},
          "Config" => {"command" => command.first, "args" => arguments},
          "Artifacts" => [*artifact].map { |url| {"GetterSource" => url, "RelativeDest" => CODE} }
        }
        job = {"ID" => id, "Name" => id, "Type" => "batch", "Datacenters" => ["*"],
               "TaskGroups" => [GROUP.merge("Tasks" => [task])]}
        @nomad.put("jobs", {"Job" => job})
      end

      #: () -> void
      def stop = @nomad.delete("job/#{id}", {"purge" => "true"})

      # The oldest comes first.
      #
      #: () -> Array[Allocation]
      def allocations = Allocation.list(@nomad.get("job/#{id}/allocations")).sort_by(&:create_index)

      # Why an attempt failed. Bad input would fail on any node, so that error is an InputError.
      #
      #: (Allocation) -> Error
      def failure(allocation)
        kind = allocation.bad_input? ? InputError : Error
        printed = PrintedFailure.parse(log(allocation, "stdout"))
        return printed.to_error(kind, "On #{allocation.node}: ") if printed

        last_lines = log(allocation, "stderr").lines.last(10).join.strip
        reason = last_lines.empty? ? allocation.last_event : last_lines
        kind.new("On #{allocation.node}: #{reason}", code: :cluster_failed)
      end

      private

      #: (Allocation, String) -> String
      def log(allocation, stream)
        Utf8.scrub(@nomad.read(allocation.id, "alloc/logs/#{TASK}.#{stream}.0").to_s)
      rescue Error
        ""
      end
    end
  end
end
