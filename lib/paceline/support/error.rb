# frozen_string_literal: true

module Paceline
  # A failure that the user sees as a message, with no backtrace. The message names the cause,
  # the place and the remedy. It is for people only: code reads the error's class and fields.
  class Error < StandardError
    # The name of the variant that failed, if one variant is at fault.
    attr_accessor :variant #: String?

    # The exception in the log of the process that failed, if there is one.
    attr_accessor :logged_exception #: String?

    # Marks an error from the block as this variant's, unless it already has a variant.
    #
    #: [T] (String?) { () -> T } -> T
    def self.blame(variant)
      yield
    rescue Error => error
      error.variant ||= variant
      raise
    end

    # The system's description of an error, without the call and the path that Ruby adds.
    #
    #: (SystemCallError) -> String
    def self.reason(error) = SystemCallError.new("", error.errno).message.delete_suffix(" - ")

    #: (?String?, ?logged_exception: String?) -> void
    def initialize(message = nil, logged_exception: nil)
      super(message)
      @logged_exception = logged_exception
    end

    #: () -> Integer
    def exit_status = 3

    # The `ending` in run.json of a run that this error stopped.
    #
    #: () -> Hash[String, untyped]
    def to_ending = {"status" => "failed", "message" => message, "variant" => variant}.compact
  end
end
