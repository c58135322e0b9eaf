# frozen_string_literal: true

module Paceline
  # More requests failed than the plan allows.
  class FailedRequests < Error
    attr_reader :count #: Integer

    # What was wrong with the first request that failed.
    attr_reader :complaint #: String

    # @rbs @crashed: bool

    #: (String, Integer, String, ?crashed: bool) -> void
    def initialize(variant, count, complaint, crashed: false)
      requests = (count == 1) ? "A request" : "#{count} requests"
      super("#{requests} to #{variant} failed#{", the first" unless count == 1} #{complaint}",
        code: crashed ? :crashed : :requests_failed, variant: variant, phase: "measure")
      @count = count
      @complaint = complaint
      @crashed = crashed
    end

    #: () -> String
    def variant = super.to_s

    # True if the server crashed. `--allow-errors` does not apply to crashes.
    #
    #: () -> bool
    def crashed? = @crashed

    #: () -> Hash[String, untyped]
    def to_ending
      super.merge("failed" => {variant => count}, "complaint" => complaint, "crashed" => crashed?)
    end
  end
end
