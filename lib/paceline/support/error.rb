# frozen_string_literal: true

module Paceline
  # A failure that the user sees as a message, with no backtrace. The message names the cause,
  # the place and the remedy. It is for people only: code reads the error's class and fields.
  #
  #   raise Error.new("There is no program `perf`.", code: :missing_program, remedy: "Install it.")
  class Error < StandardError
    # Where it went wrong: any of :file, :line, :flag, :variant and :phase.
    # @rbs! type place = Hash[Symbol, String | Integer | nil]

    # The message without the remedy.
    attr_reader :problem #: String

    attr_reader :remedy #: String?
    attr_reader :place #: place

    # The exception in the log of the process that failed, if there is one.
    attr_reader :logged_exception #: String?

    # @rbs @code: Symbol?

    # Marks an error from the block with this variant and phase, unless it already has them.
    #
    #: [T] (String?, ?String?) { () -> T } -> T
    def self.blame(variant, phase = nil)
      yield
    rescue Error => error
      error.place[:variant] ||= variant if variant
      error.place[:phase] ||= phase if phase
      raise
    end

    # The system's description of an error, without the call and the path that Ruby adds.
    #
    #: (SystemCallError) -> String
    def self.reason(error) = SystemCallError.new("", error.errno).message.delete_suffix(" - ")

    # The remedy follows the problem after a space, or on the next line if the problem ends one.
    #
    #: (?String?, ?code: Symbol?, ?remedy: String?, ?logged_exception: String?,
    #    **(String | Integer | nil)) -> void
    def initialize(problem = nil, code: nil, remedy: nil, logged_exception: nil, **place)
      super()
      @problem = problem.to_s
      @code = code
      @remedy = remedy
      @logged_exception = logged_exception
      @place = place.compact
    end

    # A stable name for this kind of failure. ErrorCodes lists them.
    #
    #: () -> Symbol
    def code = @code || default_code

    # The name of the variant that failed, if one variant is at fault.
    #
    #: () -> String?
    def variant = place[:variant]&.to_s

    #: () -> Integer
    def exit_status = 3

    #: () -> String
    def to_s = [problem, remedy].compact.join(problem.end_with?("\n") ? "" : " ")

    # A copy with another problem, and perhaps another remedy or a fuller place.
    #
    #: (String, ?remedy: String?, **(String | Integer | nil)) -> self
    def with(problem, remedy: @remedy, **place)
      copy = dup
      copy.problem = problem
      copy.remedy = remedy
      copy.place = @place.merge(place).compact
      copy
    end

    # Ruby's way to copy an error with a new message, which replaces the remedy too.
    #
    #: (?untyped) -> self
    def exception(message = nil) = message ? with(message.to_s, remedy: nil) : self

    # A copy in which each text has gone through the block, such as one that masks secrets.
    #
    #: () { (String) -> String } -> self
    def masked(&mask)
      file = place[:file]&.to_s
      copy = with(yield(problem), remedy: remedy&.then(&mask), file: file&.then(&mask))
      copy.logged_exception = logged_exception&.then(&mask)
      copy
    end

    # What `--format json` prints under "error".
    #
    #: () -> Hash[String, untyped]
    def to_h
      advice = remedy.to_s.strip
      {
        "code" => code.to_s, "message" => problem.rstrip, "place" => place.transform_keys(&:to_s),
        "remedy" => advice.empty? ? ErrorCodes::REMEDIES[code] : advice,
        "exit_status" => exit_status
      }
    end

    # The `ending` in run.json of a run that this error stopped.
    #
    #: () -> Hash[String, untyped]
    def to_ending
      ending = {"status" => "failed", "code" => code.to_s, "message" => message}
      variant ? ending.merge("variant" => variant) : ending
    end

    protected

    attr_writer :problem #: String
    attr_writer :remedy #: String?
    attr_writer :place #: place
    attr_writer :logged_exception #: String?

    private

    #: () -> Symbol
    def default_code = :failed
  end
end
