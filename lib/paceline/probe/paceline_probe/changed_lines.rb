# frozen_string_literal: true

module PacelineProbe
  # Notes which lines of a patch's files have code, and which of those run.
  module ChangedLines
    FILES = SETTINGS.fetch("patched_files") #: Array[String]

    # By file, the lines as keys.
    CODE = {} #: Hash[String, Hash[Integer, bool]]
    RUN = {} #: Hash[String, Hash[Integer, bool]]

    # Keeps the traces from being collected.
    TRACES = [] #: Array[TracePoint]

    class << self
      #: (untyped) -> void
      def trace(code)
        path = code.path
        note_lines(code, CODE[path] ||= {})
        run = RUN[path] ||= {}
        lines = TracePoint.new(:line, :call) { |event| run[event.lineno] = true } #: untyped
        lines.enable(target: code)
        TRACES << lines
      rescue ArgumentError
        nil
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

    Worker::QUESTIONS["changed_lines"] = ->(*) { answer }
  end
end
