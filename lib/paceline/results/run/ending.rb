# frozen_string_literal: true

module Paceline
  module Run
    # How a run ended.
    class Ending < Record
      def self.done = new({"status" => "done"}) #: Ending
      def self.interrupted = new({"status" => "interrupted"}) #: Ending

      #: (Error) -> Ending
      def self.failed(error) = new(error.to_ending)

      # One of "done", "failed", "interrupted" and "cut off".
      def status = required("status") #: String
      def done? = status == "done" #: bool
      def failed? = status == "failed" #: bool

      # True if no ending was written: the run was killed, or is still running.
      def cut_off? = status == "cut off" #: bool

      # The code of the error that ended it. Runs of older releases have none.
      def code = raw("code")&.to_sym #: Symbol?

      def message = raw("message") #: String?

      # The variant whose failure ended the run.
      def variant = raw("variant") #: String?

      # True if a search can go on without that variant.
      def dropout? = !raw("dropout").nil? #: bool
      def crashed? = !!raw("crashed") #: bool

      # By variant, the requests that failed in the round that ended the run.
      def failed_requests = raw("failed").to_h #: Hash[String, Integer]

      # What was wrong with the first of those requests.
      def complaint = raw("complaint") #: String?
    end
  end
end
