# frozen_string_literal: true

module Paceline
  module Plan
    # Makes the steps that run code in the app, and numbers them.
    class CallReader
      KINDS = %w[ruby job].freeze #: Array[String]
      KEYS = [*KINDS, "args", "expect", "capture", "receive"].freeze #: Array[String]
      CLASS_NAME = /\A[[:upper:]][[:word:]]*(::[[:upper:]][[:word:]]*)*\z/

      # @rbs @data: DataReader
      # @rbs @endpoints: EndpointNames
      # @rbs @secrets: Secrets
      # @rbs @count: Integer

      #: (Node) -> bool
      def self.reads?(node) = node.entries.keys.any? { |key| KINDS.include?(key.strip.downcase) }

      #: (DataReader, EndpointNames, Secrets) -> void
      def initialize(data, endpoints, secrets)
        @data = data
        @endpoints = endpoints
        @secrets = secrets
        @count = 0
      end

      # A step of the scenario. `captured` are the names of the values that exist before it.
      #
      #: (Node, String, Array[String], args: Array[Scenario::JsonTemplate::tree],
      #   expectation: Scenario::Expectation, captures: Array[Scenario::Capture]) -> Scenario::Call
      def read(node, action, captured, args:, expectation:, captures:)
        keys = node.fields(KEYS)
        check(node, keys)
        job = keys["job"]
        return job.locate { job(job.text.strip.delete_prefix("::"), action, args) } if job

        code = keys.fetch("ruby")
        code.locate do
          snippet = Snippet.new(code.text)
          snippets([snippet], "#{action}: #{snippet.title(@secrets)}", captured,
            expectation: expectation, captures: captures)
        end
      end

      # One step that has a snippet for each variant, or one for all.
      #
      #: (Array[Snippet], String, Array[String], ?expectation: Scenario::Expectation,
      #   ?captures: Array[Scenario::Capture]) -> Scenario::Call
      def snippets(snippets, name, captured, expectation: Scenario::Expectation.new, captures: [])
        placeholders = snippets.flat_map(&:placeholders).uniq
        shared = {
          "kind" => "ruby", "file" => snippets.one? ? "(snippet #{@count + 1})" : "(snippet)",
          "parameters" => placeholders.each_index.map { |index| Snippet.parameter(index) }
        }
        definitions = snippets.map { shared.merge("source" => _1.source(placeholders)) }
        title = " `#{snippets.fetch(0).title(@secrets)}`" if snippets.one?
        Scenario::Call.new(index: next_index, label: "the snippet#{title}", definitions: definitions,
          values: placeholders.map { |text| @data.template(text, captured) },
          endpoint: @endpoints.add_step(name, name), expectation: expectation, captures: captures)
      end

      #: (TestFile, TestFile::Test) -> Scenario::Call
      def test(file, test)
        name = @secrets.setting(test.name)
        definition = {
          "kind" => file.framework, "file" => file.path, "source" => file.source,
          "first_line" => test.lines.begin, "last_line" => test.lines.end
        }
        Scenario::Call.new(index: next_index, label: "the test at #{file.path}:#{test.lines.begin}",
          definitions: [definition], endpoint: @endpoints.add_step(name, name))
      end

      private

      #: (String, String, Array[Scenario::JsonTemplate::tree]) -> Scenario::Call
      def job(name, action, args)
        unless name.match?(CLASS_NAME)
          raise InputError.new("`#{name}` is no name of a class.", code: :bad_value,
            remedy: "Write it like `job: DigestJob`, with its arguments under `args:`.")
        end

        endpoint = "#{action}: job #{name}"
        Scenario::Call.new(index: next_index, label: "the job #{name}", values: args,
          definitions: [{"kind" => "job", "name" => name}],
          endpoint: @endpoints.add_step(endpoint, endpoint))
      end

      #: () -> Integer
      def next_index = (@count += 1) - 1

      #: (Node, Hash[String, Node]) -> void
      def check(node, keys)
        if keys["ruby"] && keys["job"]
          node.fail!("a step cannot have both `ruby` and `job`.", remedy: "Start each with `- `.")
        elsif keys["ruby"] && keys["args"]
          node.fail!("`args` goes with `job`.", remedy: "Write placeholders in the code itself.")
        elsif keys["job"] && (keys["expect"] || keys["capture"])
          node.fail!("a job has no result to expect or capture.",
            remedy: "Check what it did in a step after it.")
        elsif keys["expect"]&.fields(StepReader::EXPECT_KEYS)&.key?("status")
          node.fail!("a snippet has no status.", remedy: "Expect `text` or `json`.")
        end
      end
    end
  end
end
