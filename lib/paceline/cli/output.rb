# frozen_string_literal: true

module Paceline
  module CLI
    # Keeps the JSON result of a command line until it has ended, because a command can still fail
    # after it has a result. Standard output then gets one document with both.
    class Output
      # @rbs! type document = Hash[String, untyped] | Array[untyped]

      attr_writer :document #: document?

      # @rbs @json: bool

      #: (document) -> void
      def self.print(document)
        require "json"
        $stdout.puts(JSON.pretty_generate(document))
        $stdout.flush
      rescue Errno::EPIPE
        nil
      end

      # It reads the words itself, as Thor may refuse the command line before it finds --format.
      #
      #: (Array[String]) -> void
      def initialize(arguments)
        own = arguments.take_while { |argument| argument != "--" }
        words = own.flat_map { |word| word.start_with?("--format=") ? word.split("=", 2) : [word] }
        flag = words.rindex("--format")
        asked = !flag.nil? && words[flag + 1] == "json"
        # Only Fleet::Job reads what `round` prints, and it reads a failure as JSON.
        @json = asked || own.first == "round"
      end

      #: () -> bool
      def json? = @json

      #: () -> void
      def finish
        document = @document
        Output.print(document) if document
      end

      #: (Error) -> void
      def finish_with(error)
        return unless json?

        document = @document
        result = document.is_a?(Hash) ? document : {} #: Hash[String, untyped]
        Output.print(result.merge("error" => error.masked { |text| Utf8.scrub(text) }.to_h))
      rescue SystemCallError
        # Standard output cannot be written to. Standard error has the message already.
        nil
      end
    end
  end
end
