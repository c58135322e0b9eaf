# frozen_string_literal: true

module Paceline
  # More requests failed than the plan allows.
  class FailedRequests < Error
    attr_reader :variant #: String
    attr_reader :count #: Integer

    #: (String, Integer, String) -> void
    def initialize(variant, count, complaint)
      requests = (count == 1) ? "A request" : "#{count} requests"
      super("#{requests} to #{variant} failed#{", the first" unless count == 1} #{complaint}")
      @variant = variant
      @count = count
    end
  end
end
