# frozen_string_literal: true

require "shellwords"

module Paceline
  module Plan
    # A command as it was typed, and the words that start it.
    class CommandLine
      # Characters that need a shell, unless they are in quotes.
      SYNTAX = /[|&;<>()$`*?\[\]{}~#\n\\]/
      BUILTINS = %w[
        ! . : alias case cd command eval exec exit export for if read set source time
        trap ulimit umask unset until wait while
      ].freeze #: Array[String]
      SHELL = "/bin/sh"

      attr_reader :text #: String
      attr_reader :words #: Array[String]

      # Starting a shell takes time, so by default there is none. If one command needs a shell,
      # all get one, to keep the comparison fair.
      #
      #: (Array[String], String?) -> Array[CommandLine]
      def self.all(texts, shell)
        if shell.nil? || shell.casecmp?("auto")
          shell = (texts.any? { |text| shell?(text) }) ? SHELL : "none"
        end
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
        if text.strip.empty?
          raise InputError.new("A command is empty.", code: :bad_usage,
            remedy: "Give each in quotes, as in 'ruby script.rb'.")
        end

        @text = text
        @words = shell ? [*Shellwords.split(shell), "-c", text] : Shellwords.split(text)
        freeze
      rescue ArgumentError
        raise InputError.new("`#{text}` has a quote that is not closed.", code: :bad_value,
          remedy: "Close it.")
      end

      #: () -> bool
      def shell? = words.size > 2 && words.last(2) == ["-c", text]

      # The words, with the program's full path. `dir` is the working folder, and `path` the PATH.
      #
      #: (String, String) -> Array[String]
      def resolve(dir, path)
        program = words.fetch(0)
        folders = program.include?("/") ? [""] : path.split(":")
        places = folders.map { |folder| File.expand_path(program, File.expand_path(folder, dir)) }
        found = Sandbox::Executable.first(places)
        unless found
          raise InputError.new(not_found(program, places.fetch(0), dir), code: :missing_program)
        end

        [found, *words.drop(1)]
      end

      private

      #: (String, String, String) -> String
      def not_found(program, first_place, dir)
        if File.file?(first_place)
          "#{first_place} may not be executed. Run `chmod +x` on it, or name its interpreter."
        elsif File.file?(File.join(dir, program))
          "`#{program}` is a file here, and no program on the PATH. " \
            "Write it like 'ruby #{program}' or './#{program}'."
        else
          where = program.include?("/") ? "in #{dir}" : "on the PATH"
          "The program `#{program}` was not found #{where}. " \
            "Check its name, and put each whole command in quotes."
        end
      end
    end
  end
end
