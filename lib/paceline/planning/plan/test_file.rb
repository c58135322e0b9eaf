# frozen_string_literal: true

require "prism"

module Paceline
  module Plan
    # A file of Minitest or RSpec tests. It is read and not run, as a plan has its endpoints
    # before any app boots. The probe finds each test again by its lines.
    class TestFile
      Test = Struct.new(
        :name, #: String
        :lines #: Range[Integer]
      )

      TESTS = %i[test it specify example scenario its fit].freeze #: Array[Symbol]
      SHARED = %i[it_behaves_like it_should_behave_like].freeze #: Array[Symbol]
      GROUPS = %i[describe context feature fdescribe fcontext].freeze #: Array[Symbol]

      # The tests inside these do not run where they are written.
      LEFT_OUT = %i[
        xdescribe xcontext xfeature shared_examples shared_examples_for shared_context
      ].freeze #: Array[Symbol]
      SKIPS = %i[skip pending].freeze #: Array[Symbol]

      # From the app's folder.
      attr_reader :path #: String
      attr_reader :source #: String
      attr_reader :tests #: Array[Test]

      class << self
        # The tests that a file, a FILE:LINE or a folder names.
        #
        #: (String, String) -> Array[[TestFile, Test]]
        def choose(text, dir)
          line = text[/:(\d+)\z/, 1]&.to_i
          found = paths(text.sub(/:\d+\z/, ""), File.realpath(dir)).flat_map do |path|
            file = new(dir, path)
            tests = file.tests.select { |test| line.nil? || test.lines.cover?(line) }
            tests.map { |test| [file, test] } #: Array[[TestFile, Test]]
          end
          return found if found.any?

          raise InputError.new("There is no test to run in #{text}.", code: :not_found,
            remedy: "Name a file with `test \"...\" do`, `def test_...` or `it \"...\" do`, " \
              "or the line of such a test.")
        end

        private

        #: (String, String) -> Array[String]
        def paths(name, dir)
          places = [File.expand_path(name, dir), File.expand_path(name)]
          existing = places.select { |path| File.exist?(path) }.map { |path| File.realpath(path) }
          inside = existing.find { |path| path.start_with?(File.join(dir, "")) }
          unless inside
            raise InputError.new("The app in #{dir} has no #{name}.", code: :not_found,
              remedy: "Name a test file or a folder of the app, such as test/integration.")
          end

          relative = inside.delete_prefix(File.join(dir, ""))
          return [relative] unless File.directory?(inside)

          Dir.glob("**/*_{test,spec}.rb", base: inside).sort.map { File.join(relative, _1) }
        end
      end

      #: (String, String) -> void
      def initialize(dir, path)
        @path = path
        @source = TextFile.read(File.join(dir, path), limit_mb: 4)
        @tests = []
        collect(parse, [])
      end

      #: () -> String
      def framework
        rspec = path.end_with?("_spec.rb") && !source.include?("test_helper") &&
          !source.include?("minitest")
        (rspec || source.include?("RSpec.describe")) ? "rspec" : "minitest"
      end

      private

      #: () -> untyped
      def parse
        parsed = Prism.parse(source)
        error = parsed.errors.first
        return parsed.value unless error

        line = error.location.start_line
        raise InputError.new("#{path}:#{line} is not valid Ruby: #{error.message.chomp(".")}.",
          code: :bad_file, file: path, line: line)
      end

      # `groups` are the names of the classes and groups that the node is in.
      #
      #: (untyped, Array[String]) -> void
      def collect(node, groups)
        case node.type
        when :def_node
          add(node, groups, node.name.to_s, node.body) if node.name.start_with?("test_")
        when :class_node then collect_inside(node, groups + [node.constant_path.slice])
        when :call_node then collect_call(node, groups)
        else collect_inside(node, groups)
        end
      end

      #: (untyped, Array[String]) -> void
      def collect_inside(node, groups)
        node.compact_child_nodes.each { |child| collect(child, groups) }
      end

      #: (untyped, Array[String]) -> void
      def collect_call(node, groups)
        block = node.block if node.block&.type == :block_node
        test = SHARED.include?(node.name) || (TESTS.include?(node.name) && block)
        if test && node.receiver.nil?
          add(node, groups, title(node), block&.body) unless marked_skipped?(node)
        elsif GROUPS.include?(node.name)
          collect_inside(node, groups + [title(node)]) unless marked_skipped?(node)
        elsif !LEFT_OUT.include?(node.name)
          collect_inside(node, groups)
        end
      end

      # A test that begins with `skip` is left out.
      #
      #: (untyped, Array[String], String, untyped) -> void
      def add(node, groups, title, body)
        first = body.body.first if body&.type == :statements_node
        return if first&.type == :call_node && first.receiver.nil? && SKIPS.include?(first.name)

        name = [groups.join(" "), title].reject(&:empty?).join(": ").split.join(" ")
        tests << Test.new(name, node.location.start_line..node.location.end_line)
      end

      # RSpec's `:skip`, `skip: true` and `pending: "why"`.
      #
      #: (untyped) -> bool
      def marked_skipped?(node)
        marks = node.arguments&.arguments.to_a.drop(1).map(&:slice).join(", ")
        marks.match?(/(\A|, )(:(skip|pending)\b|(skip|pending): (true|["']))/)
      end

      #: (untyped) -> String
      def title(node)
        first = node.arguments&.arguments&.first
        return "line #{node.location.start_line}" unless first

        (first.type == :string_node) ? first.unescaped : first.slice.delete_prefix('"').chomp('"')
      end
    end
  end
end
