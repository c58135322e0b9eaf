# frozen_string_literal: true

module Paceline
  module Ci
    # Each side of a command runs in a copy of the repository. An absolute path into the
    # checkout leads both to the head's code, and the gate would pass whatever the change does.
    class CommandPaths
      VARIABLE = /\$\{?(\w+)\}?/

      # @rbs @repository: Sandbox::Repository
      # @rbs @env: Hash[String, String]

      # $PWD is the copy when the command runs.
      #
      #: (Sandbox::Repository, Hash[String, String]) -> void
      def initialize(repository, env)
        @repository = repository
        @env = env.except("PWD")
      end

      #: (String, String) -> void
      def check(flag, command)
        expanded = command.gsub(VARIABLE) { |text| @env.fetch(text[/\w+/].to_s, text) }
        inside = %r{#{Regexp.escape(@repository.top)}(?![^/\s'";|&<>:)])[^\s'";|&<>:)]*}
        path = expanded.scan(inside).flatten.find { |found| tracked?(found) }
        return unless path

        raise InputError.new("#{flag} names #{path}, which is the head's code for the base too, " \
          "so the change would not be measured.", code: :bad_value, flag: flag,
          remedy: "Write the path relative to the app's folder.")
      end

      private

      #: (String) -> bool
      def tracked?(path) = !@repository.git.run?("ls-files", "--error-unmatch", "--", path).nil?
    end
  end
end
