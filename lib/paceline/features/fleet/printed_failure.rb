# frozen_string_literal: true

require "json"

module Paceline
  module Fleet
    # The failure that a node's Paceline printed as JSON.
    class PrintedFailure < Run::Record
      # Nil if there is none. A --node-command may print lines of its own around the document.
      #
      #: (String) -> PrintedFailure?
      def self.parse(output)
        error = JSON.parse(output[/^\{$.*?^\}$/m].to_s)["error"]
        new(error) if error.is_a?(Hash)
      rescue JSON::ParserError
        nil
      end

      # The same failure on this machine, with `prefix` in front of its message.
      #
      #: (singleton(Error), String) -> Error
      def to_error(kind, prefix)
        code = raw("code")&.to_sym
        problem = "#{prefix}#{raw("message")}"
        problem += "\n" if problem.include?("\n")
        place = raw("place").to_h.transform_keys(&:to_sym)
        kind.new(problem, code: code, remedy: raw("remedy"), **place)
      end
    end
  end
end
