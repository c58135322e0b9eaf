# frozen_string_literal: true

require "open3"
require "pathname"

module Paceline
  module Sandbox
    # The one runner of git commands. It runs no hooks and takes no optional locks. It ignores the
    # user's GIT_ variables that could point at another repository or index.
    class Git
      SETTINGS = %w[
        -c core.splitIndex=false -c core.fsmonitor=false -c core.hooksPath=/dev/null
      ].freeze #: Array[String]

      # These stand in for ~/.gitconfig, as for `safe.directory`.
      CONFIG_VARIABLES = /\AGIT_CONFIG_(COUNT|KEY_\d+|VALUE_\d+|GLOBAL|SYSTEM|NOSYSTEM)\z/

      # The variables that git may need to reach a remote.
      REMOTE_VARIABLES = /\AGIT_(SSH|SSL|ASKPASS|CONFIG|PROXY|HTTP)/

      # `output` is nil if the command failed.
      Result = Struct.new(
        :output, #: String?
        :errors #: String
      )

      # There is no git on the PATH.
      class Missing < Error; end

      # @rbs @dir: String
      # @rbs @env: Hash[String, String]

      #: (String, ?env: Hash[String, String]) -> void
      def initialize(dir, env: {})
        @dir = dir
        @env = env
      end

      # A runner for commands that talk to a remote. It never asks for a password.
      #
      #: () -> Git
      def online
        access = Launch.user_env.select { |name, _| name.match?(REMOTE_VARIABLES) }
        Git.new(@dir, env: @env.merge(access, "GIT_TERMINAL_PROMPT" => "0"))
      end

      # The output of a command that has to succeed.
      #
      #: (*String) -> String
      def run(*arguments)
        output = run?(*arguments)
        return output if output

        raise Error.new("`git #{arguments.first}` failed in #{@dir}.", code: :git_failed,
          remedy: "Check that it holds the whole commit.")
      end

      # The output, or nil if the command failed.
      #
      #: (*String) -> String?
      def run?(*arguments) = attempt(*arguments).output

      #: (*String) -> Result
      def attempt(*arguments)
        command = ["-C", @dir, *SETTINGS, *trust, *arguments]
        output, errors, status = Open3.capture3(environment, "git", *command, unsetenv_others: true)
        Result.new((Utf8.scrub(output) if status.success?), Utf8.scrub(errors))
      rescue Errno::ENOENT
        raise Missing.new("Refs need git, and there is none on the PATH.", code: :missing_program,
          remedy: "Install it.")
      end

      private

      # Git refuses a repository of another user. In a container, the user's own checkout looks
      # like one. Only the repository of this folder's owner is trusted, not one in /tmp above it.
      #
      #: () -> Array[String]
      def trust
        return [] unless Host::Container.inside? && File.directory?(@dir)

        top = Pathname(@dir).realpath.ascend.find { |folder| folder.join(".git").exist? }
        return [] unless top && top.join(".git").stat.uid == File.stat(@dir).uid

        ["-c", "safe.directory=#{top}"]
      end

      #: () -> Hash[String, String]
      def environment
        inherited = Launch.user_env.select do |name, _|
          !name.start_with?("GIT_") || name.match?(CONFIG_VARIABLES)
        end
        inherited.merge(@env, "GIT_OPTIONAL_LOCKS" => "0")
      end
    end
  end
end
