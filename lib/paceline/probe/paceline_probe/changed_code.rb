require_relative "counts"
require_relative "file_traces"

module PacelineProbe
  # Notes when a request runs a file that differs between the variants. Only those are traced.
  module ChangedCode
    FileTraces.on(SETTINGS.fetch("changed_files")) do
      TracePoint.new(:call, :b_call) { Counts::TOTALS["changed_code"] = 1 }
    end
  end
end
