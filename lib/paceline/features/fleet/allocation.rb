# frozen_string_literal: true

module Paceline
  module Fleet
    # One attempt of Nomad's to run a job on a node.
    class Allocation < Run::Record
      def id = required("ID") #: String
      def node = raw("NodeName") #: String
      def create_index = required("CreateIndex") #: Integer
      def failed? = raw("ClientStatus") == "failed" #: bool
      def complete? = raw("ClientStatus") == "complete" #: bool

      # True if Nomad is about to make another attempt.
      #
      #: () -> bool
      def rescheduling? = !raw("FollowupEvalID").to_s.empty? && raw("NextAllocation").to_s.empty?

      # True if the task ended with the exit status of an InputError.
      def bad_input? = events.any? { _1["Type"] == "Terminated" && _1["ExitCode"] == 2 } #: bool

      # Nomad's own words for what happened last.
      #
      #: () -> String?
      def last_event
        last = events.reject { |event| event["Type"] == "Not Restarting" }.last
        last && last["DisplayMessage"]
      end

      private

      def events = to_h.dig("TaskStates", Job::TASK, "Events").to_a #: Array[Run::Record::json]
    end
  end
end
