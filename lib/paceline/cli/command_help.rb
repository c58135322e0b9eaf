# frozen_string_literal: true

module Paceline
  module CLI
    # What `paceline help COMMAND` prints. Thor's own help does not wrap its lines.
    class CommandHelp
      # The column at which the text about each flag starts.
      INDENT = 32

      # @rbs @command: Thor::Command

      #: (Thor::Command) -> void
      def initialize(command)
        @command = command
      end

      #: () -> Array[String]
      def lines
        rows = options.flat_map { |option| HelpText.row(usage(option), about(option), INDENT) }
        ["Usage:", "  paceline #{@command.usage}", "", "Description:", *description, "",
          "Options:", *rows]
      end

      #: () -> Hash[String, untyped]
      def summary
        {
          "name" => @command.name, "group" => Main.command(@command.name).group.to_s,
          "usage" => "paceline #{@command.usage}", "summary" => @command.description
        }
      end

      #: () -> Hash[String, untyped]
      def to_h
        flags = options.map { |option| flag(option) }
        summary.merge("description" => @command.long_description, "flags" => flags)
      end

      private

      #: () -> Array[Thor::Option]
      def options = @command.options.values.reject(&:hide)

      # Examples are the lines that are indented.
      #
      #: () -> Array[String]
      def description
        text = ["#{@command.description}.\n", *@command.long_description].join("\n")
        text.lines(chomp: true).flat_map do |line|
          line.start_with?(" ") ? HelpText.example("  #{line}") : HelpText.wrap(line, 2)
        end
      end

      #: (Thor::Option) -> String
      def usage(option)
        switch = option.switch_name
        return "#{switch} #{option.banner}" unless option.boolean?

        option.default ? switch.sub("--", "--[no-]") : switch
      end

      #: (Thor::Option) -> String
      def about(option)
        values = option.enum
        choices = ": #{values.join(", ")}" if values
        default = " (default #{option.boolean? ? "on" : option.default})" if option.default
        "#{option.description}#{choices}#{default}"
      end

      #: (Thor::Option) -> Hash[String, untyped]
      def flag(option)
        {
          "name" => option.switch_name, "value" => (option.banner unless option.boolean?),
          "description" => option.description, "choices" => option.enum,
          "default" => option.default, "repeatable" => option.repeatable
        }
      end
    end
  end
end
