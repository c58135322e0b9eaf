# frozen_string_literal: true

module Paceline
  module Plan
    # Reads --code and --test, which take the place of a scenario's sign-in and actions.
    class CallFlags
      # Each of these says what the work is.
      WORK = %w[path code test].freeze #: Array[String]

      # Tests bring their own data, and run one at a time.
      NOT_FOR_TESTS = %w[rails_env database setup copies processes users rate].freeze #: Array[String]

      # @rbs @flags: flags
      # @rbs @secrets: Secrets
      # @rbs @snippets: Array[Snippet]

      #: (flags, Secrets) -> void
      def initialize(flags, secrets)
        @flags = flags
        @secrets = secrets
        texts = Array(flags["code"]) #: Array[String]
        @snippets = InputError.about("--code") { texts.map { |text| Snippet.new(text) } }
        check
      end

      #: () -> bool
      def tests? = !@flags["test"].nil?

      # The keys of the config file that still apply.
      #
      #: (Hash[String, Node]) -> Hash[String, Node]
      def applicable(keys) = tests? ? keys.except(*NOT_FOR_TESTS).freeze : keys

      # Several snippets are the variants, unless a flag varies something else.
      #
      #: (Matrix) -> Array[Variant]?
      def variants(matrix)
        return if @snippets.size < 2 || @flags["vary"] || @flags["variant"]

        knobs = matrix.single.fetch(0).knobs
        all = @snippets.map.with_index do |snippet, index|
          Variant.new(snippet.title(@secrets), knobs, command: index)
        end
        Variant.numbered(all)
      end

      # Nil without these flags. `scenario` is the config file's, whose data the snippets may use.
      #
      #: (String, Node?, Array[Variant]) -> Scenario::Script?
      def script(dir, scenario, variants)
        return unless tests? || @snippets.any?

        data = DataReader.new(scenario&.fields(ScenarioReader::KEYS)&.[]("data"), @secrets)
        endpoints = EndpointNames.new
        reader = CallReader.new(data, endpoints, @secrets)
        calls = tests? ? test_calls(reader, dir) : snippet_calls(reader, variants)
        actions = calls.map do |call|
          Scenario::Action.new(name: endpoints.names.fetch(call.endpoint), weight: 1.0, steps: [call])
        end
        Scenario::Script.new(sign_in: nil, actions: actions, data: data.pools,
          endpoints: endpoints.names)
      end

      private

      #: () -> void
      def check
        first, second = WORK.select { |flag| @flags[flag] }
        if second
          raise InputError.new("--#{first} and --#{second} each say what is measured.",
            code: :bad_usage, flag: "--#{second}", remedy: "Give one.")
        end
        concurrent = @flags["rate"] || @flags["users"].to_i > 1
        return unless tests? && concurrent

        raise InputError.new("Tests run one at a time, so --users and --rate do not apply.",
          code: :bad_usage, flag: "--test", remedy: "Leave them out, or write a scenario.")
      end

      #: (CallReader, Array[Variant]) -> Array[Scenario::Call]
      def snippet_calls(reader, variants)
        InputError.about("--code") do
          next [reader.snippets(@snippets, "code", [])] if variants.any? { _1.command.positive? }

          @snippets.map { |snippet| reader.snippets([snippet], snippet.title(@secrets), []) }
        end
      end

      #: (CallReader, String) -> Array[Scenario::Call]
      def test_calls(reader, dir)
        InputError.about("--test") do
          chosen = Array(@flags["test"]).flat_map { |text| TestFile.choose(text, dir) }
          chosen.uniq { |file, test| [file.path, test.lines] }.map do |file, test|
            reader.test(file, test)
          end
        end
      end
    end
  end
end
