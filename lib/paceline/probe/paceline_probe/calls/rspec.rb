# frozen_string_literal: true

require_relative "test"

module PacelineProbe
  class Calls
    # An example of RSpec. Its runner can run an example only once, so this takes its steps.
    class Rspec < Test
      # The suite's hooks wait in a fiber, so that those for its end never run.
      SUITE = [] #: Array[Fiber]

      private

      #: () -> untyped
      def framework
        Object.const_get(:RSpec)
      end

      # It reads the app's .rspec.
      #
      #: () -> void
      def load_framework
        return unless SUITE.empty?

        require "rspec/core"
        require "stringio"
        framework.configuration.output_stream = StringIO.new
        arguments = [] #: Array[String]
        framework::Core::ConfigurationOptions.new(arguments).configure(framework.configuration)
        check_outside_examples
      end

      #: () -> void
      def begin_suite
        SUITE << Fiber.new { framework.configuration.with_suite_hooks { Fiber.yield } }
        SUITE.fetch(0).resume
        check_outside_examples
      end

      # RSpec prints such an error, and raises none.
      #
      #: () -> void
      def check_outside_examples
        return unless framework.world.non_example_failure

        raise Refused, framework.configuration.output_stream.string.split.join(" ")[0, 400]
      end

      # A shared example is found by the line that includes it.
      #
      #: () -> Array[untyped]
      def find
        begin_suite if SUITE.empty?
        framework.world.all_examples.select do |example|
          [example, *example.example_group.parent_groups].any? do |part|
            here?(part.metadata[:absolute_file_path], part.metadata[:line_number])
          end
        end
      end

      #: (untyped) -> void
      def time_body(example)
        body = example.instance_variable_get(:@example_block)
        timed = proc { |own| Test.stopwatch.measure { instance_exec(own, &body) } }
        example.instance_variable_set(:@example_block, timed)
      end

      #: (untyped) -> void
      def run(example)
        group = example.example_group
        example.instance_variable_set(:@exception, nil)
        in_contexts(group.parent_groups.reverse) do
          instance = group.new(example.inspect_output)
          group.set_ivars(instance, group.before_context_ivars)
          example.run(instance, framework::Core::NullReporter)
        end
        fail_with(example.exception) unless example.execution_result.status == :passed
      end

      #: (Array[untyped]) { () -> void } -> void
      def in_contexts(groups, &work)
        outer, *inner = groups
        return yield unless outer

        begin
          outer.run_before_context_hooks(outer.new("before(:context) hook"))
          in_contexts(inner, &work)
        ensure
          outer.run_after_context_hooks(outer.new("after(:context) hook"))
        end
      end

      KINDS["rspec"] = self
    end
  end
end
