# frozen_string_literal: true

require "fileutils"

module Paceline
  module Fleet
    # A node's own clone. Each ref names the same commit as on the machine that started the run.
    class Checkout
      # @rbs @dir: String
      # @rbs @git: Sandbox::Git
      # @rbs @commits: PinnedCommits

      #: (String, PinnedCommits) -> void
      def initialize(dir, commits)
        @dir = dir
        @git = Sandbox::Git.new(dir).online
        @commits = commits
      end

      # Git looks for a name right under refs/ before it looks among branches and tags.
      #
      #: () -> void
      def make
        FileUtils.rm_rf(@dir)
        FileUtils.mkdir_p(@dir)
        git("clone", "--quiet", "--no-checkout", "--", @commits.url, ".")
        [@commits.head, *@commits.refs.values].uniq.each { |commit| fetch(commit) }
        git("checkout", "--quiet", "--detach", @commits.head)
        if File.exist?(File.join(@dir, ".gitmodules"))
          git("submodule", "update", "--quiet", "--init", "--recursive")
        end
        @commits.refs.each do |name, commit|
          next if commit.start_with?(name)

          git("update-ref", "refs/#{name.delete_prefix("refs/")}", commit)
        end
      end

      private

      #: (String) -> void
      def fetch(commit)
        return if @git.run?("cat-file", "-e", commit)
        return if @git.run?("fetch", "--quiet", "origin", commit)

        raise InputError.new("#{@commits.url} does not have the commit #{commit[0, 12]}.",
          code: :not_pushed, remedy: "Push it first.")
      end

      #: (*String) -> void
      def git(*arguments)
        result = @git.attempt(*arguments)
        return if result.output

        raise Error.new("`git #{arguments.first}` failed for #{@commits.url}. " \
          "Let the nodes read it, or give --source.\n#{result.errors}", code: :git_failed)
      end
    end
  end
end
