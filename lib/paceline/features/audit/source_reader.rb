# frozen_string_literal: true

module Paceline
  module Audit
    # Reads the lines of the app around a finding. They are stored with the run, as a report
    # needs nothing but the run's folder.
    class SourceReader
      AROUND = 2
      LONGEST_LINE = 200

      # A string that may be a key, an address or a value from the data, whatever its line says.
      VALUE = %r{\d|\w@|://|[a-z]{20}}i

      # @rbs @dir: String
      # @rbs @secrets: Secrets

      #: (String, Secrets) -> void
      def initialize(dir, secrets)
        @dir = File.expand_path(dir)
        @secrets = secrets
      end

      # Each line's number and text. There are none for a file outside the app.
      #
      #: (String, Integer) -> Array[[Integer, String]]
      def around(file, line)
        path = File.expand_path(file, @dir)
        return [] unless path.start_with?(File.join(@dir, ""))

        # In config/, a setting's neighbour may be a password.
        reach = file.start_with?("config/") ? 0 : AROUND
        all = TextFile.peek(path).lines(chomp: true)
        numbers = (line - reach..line + reach).select { |number| number.between?(1, all.size) }
        numbers.map { |number| [number, masked(all, number)] }
      end

      private

      # All strings are masked on a line that names a secret, and on the next line, where a long
      # value may be.
      #
      #: (Array[String], Integer) -> String
      def masked(all, number)
        text = all.fetch(number - 1)
        near_secret = all.first(number).last(2).any? { |line| Secrets.name?(line) }
        text = text.gsub(RubySource::STRING) do |string|
          (near_secret || string.match?(VALUE)) ? %("#{Secrets::MASK}") : string
        end
        # A key may also stand outside any string, as in a comment.
        text = @secrets.scrub(text).gsub(RubySource::TOKEN, Secrets::MASK)
        (text.size > LONGEST_LINE) ? "#{text[0, LONGEST_LINE]}..." : text
      end
    end
  end
end
