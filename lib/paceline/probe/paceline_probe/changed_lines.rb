# frozen_string_literal: true

require_relative "file_traces"

module PacelineProbe
  # Notes which lines of a patch's files have code, and which of those run.
  module ChangedLines
    # By file, the lines as keys.
    CODE = {} #: Hash[String, Hash[Integer, bool]]
    RUN = {} #: Hash[String, Hash[Integer, bool]]

    class << self
      #: (untyped) -> TracePoint
      def trace(code)
        path = code.path
        note_lines(code, CODE[path] ||= {})
        run = RUN[path] ||= {}
        TracePoint.new(:line, :call) { |event| run[event.lineno] = true }
      end

      # "run" has the lines since the last question.
      #
      #: () -> Hash[String, untyped]
      def answer
        found = {"code" => pairs(CODE), "run" => pairs(RUN)}
        RUN.each_value(&:clear)
        found
      end

      private

      #: (untyped, Hash[Integer, bool]) -> void
      def note_lines(code, lines)
        code.trace_points.each { |line, event| lines[line] = true if event == :line }
        code.each_child { |child| note_lines(child, lines) }
      end

      #: (Hash[String, Hash[Integer, bool]]) -> Array[[String, Array[Integer]]]
      def pairs(files)
        files.map { |path, lines| [path, lines.keys] }
      end
    end

    FileTraces.on(SETTINGS.fetch("patched_files")) { |code| trace(code) }
    Worker::QUESTIONS["changed_lines"] = ->(*) { answer }
  end
end
