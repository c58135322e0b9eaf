# frozen_string_literal: true

require "fileutils"
require "open3"

module Paceline
  module Fleet
    # A node's own clone, in which each ref stands for the commit that it did where the run was started.
    class Checkout
      # @rbs @dir: String
      # @rbs @commits: Hash[String, untyped]

      # `commits` is what Source#commits gives.
      #
      #: (String, Hash[String, untyped]) -> void
      def initialize(dir, commits)
        @dir = dir
        @commits = commits
      end

      # Git looks for a name right under refs/ before it looks among branches and tags.
      #
      #: () -> void
      def make
        FileUtils.rm_rf(@dir)
        FileUtils.mkdir_p(@dir)
        git("clone", "--quiet", "--no-checkout", "--", @commits.fetch("url"), ".")
        [@commits.fetch("head"), *@commits.fetch("refs").values].uniq.each { |commit| fetch(commit) }
        git("checkout", "--quiet", "--detach", @commits.fetch("head"))
        git("submodule", "update", "--quiet", "--init", "--recursive") if File.exist?(File.join(@dir, ".gitmodules"))
        @commits.fetch("refs").each do |name, commit|
          git("update-ref", "refs/#{name.delete_prefix("refs/")}", commit) unless commit.start_with?(name)
        end
      end

      private

      #: (String) -> void
      def fetch(commit)
        return if attempt("cat-file", "-e", commit).last.success? || attempt("fetch", "--quiet", "origin", commit).last.success?

        raise InputError, "#{@commits["url"]} does not have the commit #{commit[0, 12]}. Push it first."
      end

      #: (*String) -> void
      def git(*arguments)
        output, status = attempt(*arguments)
        unless status.success?
          raise Error, "`git #{arguments.first}` failed for #{@commits["url"]}. " \
            "Let the nodes read it, or give --source.\n#{output}"
        end
      end

      #: (*String) -> [String, Process::Status]
      def attempt(*arguments) = Open3.capture2e({"GIT_TERMINAL_PROMPT" => "0"}, "git", *arguments, chdir: @dir)
    end
  end
end
