# frozen_string_literal: true

require "json"

module Paceline
  module Fleet
    # One round as a batch job. Nomad places it, and places it anew if its node is lost.
    class Job
      # Nobody listens on it. As a port can be given only once on a node, it keeps out every other Paceline job.
      PORT = 19_777
      TASK = "round"
      RETRIES = 2
      SECOND = 1_000_000_000

      # In an allocation's folder.
      CODE = "local/code"
      RUN = "alloc/data/run"

      attr_reader :id #: String

      # @rbs @nomad: Nomad

      #: (Nomad, String) -> void
      def initialize(nomad, id)
        @nomad = nomad
        @id = id
      end

      # The order goes as Base64, since Nomad would fill in any ${...} in it.
      #
      #: (Hash[String, untyped], command: Array[String], artifact: String?, memory_mb: Integer) -> void
      def submit(order, command:, artifact:, memory_mb:)
        task = {
          "Name" => TASK, "Driver" => "raw_exec", "KillTimeout" => 20 * SECOND, "Resources" => {"MemoryMB" => memory_mb},
          "Config" => {"command" => command.first, "args" => [*command.drop(1), "round", [JSON.generate(order)].pack("m0")]},
          "Artifacts" => [*artifact].map { |url| {"GetterSource" => url, "RelativeDest" => CODE} }
        }
        group = {
          "Name" => TASK, "Tasks" => [task], "Networks" => [{"ReservedPorts" => [{"Label" => "paceline", "Value" => PORT}]}],
          "RestartPolicy" => {"Attempts" => 0, "Mode" => "fail"},
          "ReschedulePolicy" => {"Attempts" => RETRIES, "Interval" => 86_400 * SECOND,
                                 "Delay" => 5 * SECOND, "DelayFunction" => "constant"}
        }
        @nomad.put("jobs", {"Job" => {"ID" => id, "Name" => id, "Type" => "batch", "Datacenters" => ["*"], "TaskGroups" => [group]}})
      end

      #: () -> void
      def stop = @nomad.delete("job/#{id}", {"purge" => "true"})

      # Each try at it, the first first.
      #
      #: () -> Array[Hash[String, untyped]]
      def allocations = @nomad.get("job/#{id}/allocations").to_a.sort_by { |allocation| allocation.fetch("CreateIndex") }

      # Why a try failed. Bad input would fail on any node, so that error is an InputError.
      #
      #: (Hash[String, untyped]) -> Error
      def failure(allocation)
        events = allocation.dig("TaskStates", TASK, "Events").to_a
        reason = log(allocation) || events.reject { |event| event["Type"] == "Not Restarting" }.last.to_h["DisplayMessage"]
        kind = (events.any? { |event| event["Type"] == "Terminated" && event["ExitCode"] == 2 }) ? InputError : Error
        kind.new("On #{allocation["NodeName"]}: #{reason}")
      end

      private

      #: (Hash[String, untyped]) -> String?
      def log(allocation)
        text = Utf8.scrub(@nomad.read(allocation.fetch("ID"), "alloc/logs/#{TASK}.stderr.0").to_s)
        text[/^paceline: (.*)/m, 1]&.strip || (text.lines.last(10).join.strip unless text.strip.empty?)
      rescue Error
        nil
      end
    end
  end
end
