# frozen_string_literal: true

module Paceline
  module CLI
    # Catches common mistakes on the command line, where Thor's message is missing or misleading.
    class UsageCheck
      INSTEAD = {
        "--json" => "Use --format json.", "--markdown" => "Use --format markdown.",
        "--vary" => "Compare variants with `paceline compare`, or set one value with --set.",
        "--variant" => "Compare variants with `paceline compare`, or set one value with --set."
      }.freeze #: Hash[String, String]

      STRAY = {
        "--vary" => "Join a knob's values with commas and no spaces, as in --vary jit=off,yjit.",
        "--path" => "Give --path once for each path."
      }.freeze #: Hash[String, String]

      # @rbs @command: String
      # @rbs @words: Array[String]
      # @rbs @options: Hash[String, Thor::Option]

      # Thor would run `help` for a command line that starts with a flag.
      #
      #: (Array[String]) -> void
      def self.command_first(arguments)
        flag = arguments.first.to_s[/\A-[^=]*/]
        return unless flag && arguments.intersect?(Main::COMMANDS)

        raise InputError.new("#{flag} stands before the command.", code: :bad_usage, flag: flag,
          remedy: "Write `paceline COMMAND` first, and then its flags.")
      end

      #: (Array[String], Array[Thor::Option]) -> void
      def initialize(arguments, options)
        @command = arguments.fetch(0)
        @words = arguments.drop(1)
        @options = options.to_h { |option| [option.switch_name, option] }
      end

      #: () -> void
      def check
        @words.each_with_index do |word, index|
          next check_word(word, @words.first(index).last(2)) unless word.start_with?("-")

          flag, sign, value = word.partition("=")
          check_flag(flag)
          check_value(flag, sign.empty? ? next_value(flag, index) : value)
        end
      end

      private

      #: (String) -> bool
      def takes_value?(flag) = @options.key?(flag) && !@options.fetch(flag).boolean?

      #: (String) -> void
      def check_flag(flag)
        if @command == "capacity" && flag.tr("_", "-") == "--allow-errors"
          refuse_flag("--allow-errors", "Use --slo errors=PCT.")
        end
        refuse_flag(flag, INSTEAD.fetch(flag)) if INSTEAD.key?(flag) && !@options.key?(flag)
      end

      #: (String, String) -> bot
      def refuse_flag(flag, remedy)
        raise InputError.new("`paceline #{@command}` has no #{flag}.", code: :unknown_flag,
          flag: flag, remedy: remedy)
      end

      # Thor would take a flag's own name for its missing value.
      #
      #: (String, Integer) -> String?
      def next_value(flag, index)
        return unless takes_value?(flag)

        value = @words[index + 1]
        return value if value && !value.start_with?("-")

        raise InputError.new("#{flag} needs a value.", code: :bad_usage, flag: flag,
          remedy: "See `paceline help #{@command}`.")
      end

      # Thor's error for a value that is none of the choices does not hold the flag as a field.
      #
      #: (String, String?) -> void
      def check_value(flag, value)
        choices = @options[flag]&.enum
        return if !choices || !value || choices.include?(value)

        problem = "Expected '#{flag}' to be one of #{choices.join(", ")}; got #{value}\n"
        raise InputError.new(problem, code: :bad_value, flag: flag,
          remedy: "See `paceline help #{@command}`.")
      end

      # A word that Thor would take for the app's folder, though it is not a folder.
      #
      #: (String, Array[String]) -> void
      def check_word(word, before)
        flag = before.first.to_s
        return if takes_value?(before.last.to_s) || !STRAY.key?(flag)
        return if word.include?("://") || File.directory?(word)

        raise InputError.new("`#{word}` stands alone.", code: :bad_usage, flag: flag,
          remedy: STRAY.fetch(flag))
      end
    end
  end
end
