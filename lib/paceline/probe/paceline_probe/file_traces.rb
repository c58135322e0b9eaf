# frozen_string_literal: true

module PacelineProbe
  # Traces the code of a few files only, so that the rest of the app runs as it does without.
  module FileTraces
    # Keeps the traces from being collected.
    TRACES = [] #: Array[TracePoint]

    class << self
      # The block gets the code of each of the files as it is compiled, and returns its trace.
      # Templates are compiled under their own path too. Ruby has this event from 2.6 on.
      #
      #: (Array[String]) { (untyped) -> TracePoint } -> void
      def on(files, &block)
        return unless TracePoint.method_defined?(:instruction_sequence)

        loads = TracePoint.new(:script_compiled) do |event|
          compiled = event #: untyped
          code = compiled.instruction_sequence
          enable(block.call(code), code) if files.include?(code.path)
        end
        loads.enable
        TRACES << loads
      end

      private

      # Code without any of the trace's events cannot be traced, and needs no trace.
      #
      #: (untyped, untyped) -> void
      def enable(trace, code)
        trace.enable(target: code)
        TRACES << trace
      rescue ArgumentError
        nil
      end
    end
  end
end
