require_relative "counts"

module PacelineProbe
  # Notes when a request runs a file that differs between the variants. Only those are traced.
  module ChangedCode
    FILES = SETTINGS.fetch("changed_files") #: Array[String]

    # Keeps the traces from being collected.
    TRACES = [] #: Array[TracePoint]

    # A file without methods or blocks cannot be traced, and needs no trace.
    #
    #: (untyped) -> void
    def self.trace(code)
      calls = TracePoint.new(:call, :b_call) { Counts::TOTALS["changed_code"] = 1 } #: untyped
      calls.enable(target: code)
      TRACES << calls
    rescue ArgumentError
      nil
    end

    # Templates are compiled under their own path too. Ruby has this event from 2.6 on.
    if TracePoint.method_defined?(:instruction_sequence)
      loads = TracePoint.new(:script_compiled) do |event|
        compiled = event #: untyped
        code = compiled.instruction_sequence
        trace(code) if FILES.include?(code.path)
      end
      loads.enable
      TRACES << loads
    end
  end
end
