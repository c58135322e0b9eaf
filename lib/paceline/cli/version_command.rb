# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline version`.
    class VersionCommand < Command
      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor) = thor.desc("version", "Print Paceline's version")

      #: () -> void
      def run
        if argument
          raise InputError.new("`paceline version` takes no argument.", code: :bad_usage,
            remedy: "Leave it out.")
        end

        json? ? print_json({"version" => VERSION}) : $stdout.puts("paceline #{VERSION}")
      end
    end
  end
end
