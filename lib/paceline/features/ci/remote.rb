# frozen_string_literal: true

module Paceline
  module Ci
    # Fetches the commits that a clone lacks. It only adds objects: no branch, tag or file changes.
    class Remote
      # What git said when it last failed.
      attr_reader :complaint #: String?

      # @rbs @repository: Sandbox::Repository
      # @rbs @progress: Experiment::Progress
      # @rbs @name: String?

      #: (Sandbox::Repository, Experiment::Progress) -> void
      def initialize(repository, progress)
        @repository = repository
        @progress = progress
        names = repository.git.run("remote").split
        @name = names.include?("origin") ? "origin" : names.first
      end

      # The clone's copy of one of the remote's branches.
      #
      #: (String) -> String?
      def tracked(branch) = @name&.then { |name| @repository.commit?("refs/remotes/#{name}/#{branch}") }

      # The commit that the remote has for a branch, a tag or HEAD. A commit's id stands for itself.
      #
      #: (String) -> String?
      def lookup(ref)
        return ref if ref.match?(/\A(\h{40}|\h{64})\z/)

        plain = ref.delete_prefix("#{@name}/")
        wanted = (plain == "HEAD") ? [plain] : ["refs/heads/#{plain}", "refs/tags/#{plain}^{}", "refs/tags/#{plain}"]
        found = ask(["ls-remote"], wanted).to_s.lines.map(&:split).to_h { |id, name| [name, id] }
        found.values_at(*wanted).compact.first
      end

      # Whether it worked.
      #
      #: (String, *String) -> bool
      def fetch(commit, *options)
        @progress.step("Fetching #{commit[0, 10]} #{options.join(" ")}".strip) if @name
        !ask(["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-auto-gc", "--refmap=", *options], [commit]).nil?
      end

      private

      #: (Array[String], Array[String]) -> String?
      def ask(command, refs)
        name = @name or return
        result = @repository.git.online.attempt(*command, "--", name, *refs)
        @complaint = result.errors.lines.first&.strip unless result.output
        result.output
      end
    end
  end
end
