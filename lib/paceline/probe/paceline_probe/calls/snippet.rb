# frozen_string_literal: true

module PacelineProbe
  class Calls
    # Ruby code from --code or a `ruby:` step. It is compiled once, as a lambda that takes the
    # values of its placeholders.
    class Snippet
      WHOLE_NUMBER = /\A-?(0|[1-9]\d*)\z/

      # @rbs @path: String
      # @rbs @code: untyped

      # Its path is in the app, so that counts and audits name its lines as they do the app's.
      #
      #: (Hash[String, untyped]) -> void
      def initialize(definition)
        root = RailsApp.application ? ::Rails.root : Dir.pwd
        @path = File.join(root.to_s, definition["file"])
        source = "lambda { |#{definition["parameters"].join(", ")}| #{definition["source"]}\n}"
        @code = RubyVM::InstructionSequence.compile(source, @path, @path, 1).eval
      end

      # A scenario's data is text, and the code should get `17` as it would be written.
      #
      #: (Array[untyped], Stopwatch) -> untyped
      def call(values, stopwatch)
        values = values.map { |value| (WHOLE_NUMBER === value) ? value.to_i : value }
        Calls.in_executor do
          Result.describe(stopwatch.watch { run(values, stopwatch) })
        end
      rescue *ERRORS => error
        frame = error.backtrace_locations.to_a.find { |location| location.path == @path }
        raise Refused, "#{frame ? "its line #{frame.lineno}" : "it"} raised #{describe(error)}"
      end

      private

      # A relation costs nothing until it is loaded.
      #
      #: (Array[untyped], Stopwatch) -> untyped
      def run(values, stopwatch)
        result = stopwatch.time { @code.call(*values) }
        unloaded = Result.unloaded(result)
        stopwatch.time { unloaded.each(&:load) } unless unloaded.empty?
        result
      end

      #: (Exception) -> String
      def describe(error)
        Calls.describe(error).sub(/ \(at #{Regexp.escape(File.basename(@path))}:\d+\)\z/, "")
      end

      KINDS["ruby"] = self
    end
  end
end
