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
        message = "On #{allocation.node}: #{log(allocation) || allocation.last_event}"
        allocation.bad_input? ? InputError.new(message) : Error.new(message)
      end

      private

      # The error that the node's command printed, or else the end of its log.
      #
      #: (Allocation) -> String?
      def log(allocation)
        text = Utf8.scrub(@nomad.read(allocation.id, "alloc/logs/#{TASK}.stderr.0").to_s)
        return if text.strip.empty?

        (text[/^paceline: (.*)/m, 1] || text.lines.last(10).join).strip
      rescue Error
        nil
      end
    end
  end
end
