# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline completion`: a script that completes commands, flags, knobs and their values.
    # The script holds all of them, so that a press of Tab starts no Ruby.
    class CompletionCommand < Command
      # Each has a file in shells/.
      SHELLS = %w[bash zsh].freeze #: Array[String]

      #: () -> Symbol
      def self.group = :setup

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "completion bash|zsh", "Print a script that completes commands, flags and knobs"
        thor.long_desc <<~TEXT, wrap: false
          Save it, and source it from ~/.bashrc or ~/.zshrc. Save it again after an upgrade.

            paceline completion bash > ~/.paceline.bash
            paceline completion zsh > ~/.paceline.zsh
        TEXT
      end

      #: () -> void
      def run
        shell = argument.to_s.downcase
        unless SHELLS.include?(shell)
          raise InputError.new("Name the shell: #{SHELLS.join(" or ")}.", code: :bad_usage)
        end

        script = [list_function, source("common"), source(shell)].join("\n")
        json? ? print_json({"shell" => shell, "script" => script}) : $stdout.write(script)
      end

      private

      #: (String) -> String
      def source(name) = File.read("#{__dir__}/shells/#{name}.sh")

      #: () -> String
      def list_function
        cases = command_lists.merge(knob_lists).reject { |_, words| words.empty? }
        lines = cases.map { |name, words| "    '#{name}') printf '%s\\n' #{words.join(" ")} ;;\n" }
        "_paceline_list() {\n  case $1 in\n#{lines.join}  esac\n}\n"
      end

      #: () -> Hash[String, Array[String]]
      def command_lists
        commands = Main.listed
        lists = {"commands" => commands.keys, "completion completion" => SHELLS}
        commands.each do |name, command|
          options = command.options.values.reject(&:hide)
          lists[name] = [*options.map(&:switch_name), "--help"]
          options.each { |option| lists["#{name} #{option.switch_name}"] = option.enum.to_a }
        end
        lists
      end

      #: () -> Hash[String, Array[String]]
      def knob_lists
        names = Knobs::Knob.names
        starts = names.map { |name| name.end_with?(".NAME") ? name.chomp("NAME") : "#{name}=" }
        lists = names.to_h { |name| ["knob #{name}", Knobs::Knob.kind(name).choices] }
        lists.merge("knobs" => starts)
      end
    end
  end
end
