# frozen_string_literal: true

module Paceline
  module CLI
    # What `paceline help` prints: every command, under what a user wants to do.
    class CommandList
      # In the order in which they are listed. A command's `group` is one of these keys.
      GROUPS = {
        everyday: "Every day",
        diagnose: "Find what is slow, or uses memory",
        measure: "Measure, load and tune",
        commits: "Guard a branch, and follow commits",
        runs: "Work with stored results",
        setup: "Your machine, and Paceline itself",
        other: "Other"
      }.freeze #: Hash[Symbol, String]

      FOOTER = "`paceline help COMMAND` lists a command's flags. Every command takes --format json."

      # @rbs @commands: Array[Thor::Command]

      #: (Array[Thor::Command]) -> void
      def initialize(commands)
        @commands = commands
      end

      #: () -> Array[String]
      def lines
        indent = @commands.map { |command| command.name.size }.max.to_i + 4
        sections = groups.flat_map do |group, commands|
          rows = commands.flat_map { |one| HelpText.row(one.name, one.description, indent) }
          ["#{GROUPS.fetch(group)}:", *rows, ""]
        end
        ["Usage: paceline COMMAND [ARGUMENTS] [FLAGS]", "", *sections, FOOTER]
      end

      #: () -> Hash[String, untyped]
      def to_h
        {"commands" => groups.values.flatten.map { |command| CommandHelp.new(command).summary }}
      end

      private

      #: () -> Hash[Symbol, Array[Thor::Command]]
      def groups
        @commands.group_by { |command| Main.command(command.name).group }.slice(*GROUPS.keys)
      end
    end
  end
end
