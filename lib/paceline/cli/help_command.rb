# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline help`: the commands by group, or one command with its flags.
    class HelpCommand < Command
      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "help [COMMAND]", "List the commands, or describe one"
      end

      #: () -> void
      def run
        help = argument ? CommandHelp.new(Main.find(argument)) : CommandList.new(Main.listed.values)
        json? ? print_json(help.to_h) : $stdout.puts(help.lines)
      end
    end
  end
end
