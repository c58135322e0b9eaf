# frozen_string_literal: true

module PacelineProbe
  class Calls
    # The tests that are written at some lines of a file. That is one test, unless a loop or
    # shared examples make several. A subclass finds and runs them for its framework.
    class Test
      # Tests share the database connection and much else, so only one runs at a time.
      LOCK = Mutex.new #: Mutex

      # By path: nil, or what loading the file raised.
      LOADED = {} #: Hash[String, Exception?]

      # @rbs @path: String
      # @rbs @lines: Range[Integer]
      # @rbs @tests: Array[untyped]

      # @rbs!
      #   attr_accessor self.stopwatch: untyped

      class << self
        # That of the call under way.
        attr_accessor :stopwatch
      end

      #: (Hash[String, untyped]) -> void
      def initialize(definition)
        @path = File.expand_path(definition["file"])
        @lines = definition["first_line"]..definition["last_line"]
        error = LOADED.fetch(@path) { LOADED[@path] = load_file(definition["source"]) }
        raise error if error

        @tests = find
        raise Refused, "its file defines no test there when it is loaded" if @tests.empty?

        @tests.each { |test| time_body(test) }
      end

      #: (Array[untyped], Stopwatch) -> String
      def call(_values, stopwatch)
        LOCK.synchronize do
          Test.stopwatch = stopwatch
          @tests.each { |test| run(test) }
        end
        "passed"
      end

      private

      # All variants run the same source, whatever their own checkout has at that path.
      #
      #: (String) -> Exception?
      def load_file(source)
        keep_schema
        load_framework
        RubyVM::InstructionSequence.compile(source, @path, @path, 1).eval
        nil
      rescue *ERRORS => error
        error
      end

      # The copy is migrated already. Rails would drop it and load the schema again.
      #
      #: () -> void
      def keep_schema
        return unless defined?(::ActiveRecord::Base)

        owners = [::ActiveRecord, ::ActiveRecord::Base]
        owner = owners.find { |found| found.respond_to?(:maintain_test_schema=) }
        owner.maintain_test_schema = false if owner
      end

      #: (String?, Integer?) -> bool
      def here?(path, line)
        path == @path && @lines.cover?(line)
      end

      # A test that stops early would look fast.
      #
      #: (Exception?) -> void
      def fail_with(error)
        raise Refused, "it was skipped, so name the others, as in --test FILE:LINE" unless error

        frame = error.backtrace.to_a.find { |text| text.start_with?("#{@path}:") }
        place = " at line #{frame[@path.size + 1, 10].to_i}" if frame
        raise Refused, "#{error.class}#{place}: #{error.message.scrub.split.join(" ")[0, 300]}"
      end

      #: () -> void
      def load_framework
        raise NotImplementedError
      end

      #: () -> Array[untyped]
      def find
        raise NotImplementedError
      end

      #: (untyped) -> void
      def time_body(_test)
        raise NotImplementedError
      end

      #: (untyped) -> void
      def run(_test)
        raise NotImplementedError
      end
    end
  end
end
