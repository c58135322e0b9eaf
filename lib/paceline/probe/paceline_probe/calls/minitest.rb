# frozen_string_literal: true

require_relative "test"

module PacelineProbe
  class Calls
    # A test of Minitest, as a class and the name of a method.
    class Minitest < Test
      private

      # Minitest would run every test when the server exits.
      #
      #: () -> void
      def load_framework
        $LOAD_PATH.concat(%w[test lib].map { |name| File.expand_path(name) } - $LOAD_PATH)
        require "minitest"
        framework.class_variable_set(:@@installed_at_exit, true)
      end

      #: () -> untyped
      def framework
        Object.const_get(:Minitest)
      end

      #: () -> Array[untyped]
      def find
        tests = framework::Runnable.runnables.flat_map do |owner|
          owner.public_instance_methods.grep(/\Atest_/).sort.map { |name| [owner, name] }
        end
        tests.select do |owner, name|
          path, line = owner.instance_method(name).source_location
          here?(path, line)
        end
      end

      #: (untyped) -> void
      def time_body(test)
        owner, name = test
        timing = Module.new #: untyped
        timing.send(:define_method, name) { Test.stopwatch.measure { super() } } # steep:ignore
        owner.send(:prepend, timing)
      end

      #: (untyped) -> void
      def run(test)
        owner, name = test
        result = owner.new(name.to_s).run
        fail_with((result.failure.error unless result.skipped?)) if result.failure
      end

      KINDS["minitest"] = self
    end
  end
end
