# frozen_string_literal: true

require "shellwords"

module Paceline
  module Plan
    # A command as it was typed, and the words that start it.
    class CommandLine
      # What only a shell can make sense of, outside single quotes.
      SYNTAX = /[|&;<>()$`*?\[\]{}~#\n\\]/
      BUILTINS = %w[
        ! . : alias case cd command eval exec exit export for if read set source time trap ulimit umask unset until wait while
      ].freeze #: Array[String]
      SHELL = "/bin/sh"

      attr_reader :text #: String
      attr_reader :words #: Array[String]

      # A shell's own start is in every time. So by default there is none, unless one of
      # the commands needs it; then all have it, and none is at an advantage.
      #
      #: (Array[String], String?) -> Array[CommandLine]
      def self.all(texts, shell)
        shell = ((texts.any? { |text| shell?(text) }) ? SHELL : "none") if shell.nil? || shell.casecmp?("auto")
        texts.map { |text| new(text, (shell unless shell.casecmp?("none"))) }
      end

      #: (String) -> bool
      def self.shell?(text)
        bare = text.gsub(/'[^']*'|"[^"$`\\]*"/, "x")
        first = bare.split.first.to_s
        bare.match?(SYNTAX) || first.include?("=") || BUILTINS.include?(first)
      end

      #: (String, String?) -> void
      def initialize(text, shell)
        raise InputError, "A command is empty. Give each in quotes, as in 'ruby script.rb'." if text.strip.empty?

        @text = text
        @words = shell ? [*Shellwords.split(shell), "-c", text] : Shellwords.split(text)
        freeze
      rescue ArgumentError
        raise InputError, "`#{text}` has a quote that is not closed. Close it."
      end

      #: () -> bool
      def shell? = words.size > 2 && words.last(2) == ["-c", text]

      # The words, with the program as it is found from a folder on a PATH.
      #
      #: (String, String) -> Array[String]
      def resolve(dir, path)
        program = words.fetch(0)
        places = (program.include?("/") ? [""] : path.split(":")).map { |folder| File.expand_path(program, File.expand_path(folder, dir)) }
        found = places.find { |place| File.file?(place) && File.executable?(place) }
        return [found, *words.drop(1)] if found
        raise InputError, "#{places.fetch(0)} may not be executed. Run `chmod +x` on it, or name its interpreter." if File.file?(places.fetch(0))

        raise InputError, "`#{program}` is a file here, and no program on the PATH. Write it like 'ruby #{program}' or './#{program}'." if File.file?(File.join(dir, program))

        raise InputError, "The program `#{program}` was not found #{program.include?("/") ? "in #{dir}" : "on the PATH"}. " \
          "Check its name, and put each whole command in quotes."
      end
    end
  end
end
