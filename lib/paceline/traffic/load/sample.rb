# frozen_string_literal: true

module Paceline
  module Load
    # One request, as a run stores it.
    class Sample
      # A run stores a phase or failure as its index in these lists.
      PHASES = %i[timed ramp warmup sign_in].freeze #: Array[Symbol]
      FAILURES = [
        nil, :status, :expectation, :timeout, :connection, :protocol
      ].freeze #: Array[Symbol?]

      attr_reader :endpoint #: Integer
      attr_accessor :phase #: Symbol
      attr_reader :start #: Float
      attr_accessor :seconds #: Float

      # For code that the probe ran and timed itself. `seconds` then leave out the request.
      attr_accessor :call_cost #: CallCost?

      # The part of `seconds` between the planned start and the real one.
      attr_accessor :wait #: Float

      # Zero if no response came.
      attr_accessor :status #: Integer
      attr_accessor :bytes #: Integer

      # True if it follows from its step's request: a redirect or a Turbo frame.
      attr_accessor :redirected #: bool
      attr_accessor :failure #: Symbol?

      # The message that says why it failed. It is not stored.
      attr_accessor :complaint #: String?

      # The same without the action and the advice, for a table.
      attr_accessor :reason #: String?

      # What the server's side says about the failure, such as a logged exception. Not stored.
      attr_accessor :server_note #: String?

      #: (Integer, Symbol, Float, Float) -> void
      def initialize(endpoint, phase, start, seconds)
        @endpoint = endpoint
        @phase = phase
        @start = start
        @seconds = seconds
        @wait = 0.0
        @status = 0
        @bytes = 0
        @redirected = false
      end

      #: (Symbol, String) -> void
      def fail(kind, complaint)
        @failure = kind
        @complaint = complaint
      end

      #: () -> CoreTime?
      def own_time = call_cost&.own_time

      #: () -> bool
      def ok? = failure.nil?

      #: () -> Float
      def finish = start + seconds
    end
  end
end
