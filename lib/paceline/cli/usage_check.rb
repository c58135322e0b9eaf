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

      # @rbs @command: String
      # @rbs @words: Array[String]
      # @rbs @switches: Array[String]
      # @rbs @valued: Array[String]

      # `options` are the command's, as Thor has them.
      #
      #: (Array[String], Array[untyped]) -> void
      def initialize(arguments, options)
        @command = arguments.fetch(0)
        @words = arguments.drop(1)
        @switches = options.map(&:switch_name)
        @valued = options.reject(&:boolean?).map(&:switch_name)
      end

      #: () -> void
      def check
        @words.each_with_index do |word, index|
          before = @words.first(index).last(2)
          mistake = word.start_with?("-") ? in_flag(word, @words[index + 1]) : stray(word, before)
          raise InputError, mistake if mistake
        end
      end

      private

      # Thor would take a flag's own name for its missing value.
      #
      #: (String, String?) -> String?
      def in_flag(flag, value)
        if @command == "capacity" && flag.match?(/\A--allow[-_]errors(=|\z)/)
          return "`paceline capacity` has no --allow-errors. Use --slo errors=PCT."
        end
        if INSTEAD.key?(flag) && !@switches.include?(flag)
          return "`paceline #{@command}` has no #{flag}. #{INSTEAD[flag]}"
        end
        missing = value.nil? || value.start_with?("-")
        return unless missing && @valued.include?(flag)

        "#{flag} needs a value. See `paceline help #{@command}`."
      end

      # A word that Thor would take for the app's folder, though it is not a folder.
      #
      #: (String, Array[String]) -> String?
      def stray(word, before)
        return if @valued.include?(before.last.to_s)
        return if word.include?("://") || File.directory?(word)

        case before.first
        when "--vary"
          "`#{word}` stands alone. " \
            "Join a knob's values with commas and no spaces, as in --vary jit=off,yjit."
        when "--path"
          "`#{word}` stands alone. Give --path once for each path."
        end
      end
    end
  end
end
