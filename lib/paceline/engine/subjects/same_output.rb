# frozen_string_literal: true

require "digest"

module Paceline
  module Subjects
    # Checks that every run prints what the first one did, apart from the extracted number.
    class SameOutput
      LIMIT = 16 << 20

      # @rbs @extract: Plan::Extract?
      # @rbs @first: [String, String]?

      #: (Plan::Extract?) -> void
      def initialize(extract)
        @extract = extract
      end

      #: (String, String) -> void
      def check(name, path)
        output = read(path)
        first_name, expected = @first || [name, output]
        @first = [first_name, expected]
        return if output == expected

        index = output.lines.zip(expected.lines).take_while { |one, other| one == other }.size
        raise Error.new("#{name} printed #{quote(output, index)} in line #{index + 1}, " \
          "where the first run of #{first_name} printed #{quote(expected, index)}.",
          code: :output_differs, remedy: "Make them print the same, or leave out --same-output.")
      end

      private

      #: (String, Integer) -> String
      def quote(text, index)
        line = text.lines[index]
        line ? line[0, 120].inspect : "nothing"
      end

      #: (String) -> String
      def read(path)
        return "SHA-256 #{Digest::SHA256.file(path).hexdigest}" if File.size(path) > LIMIT

        text = Utf8.from(File.binread(path))
        @extract&.rest(text.scrub) || text
      end
    end
  end
end
