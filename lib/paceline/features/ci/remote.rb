# frozen_string_literal: true

module Paceline
  module Ci
    # Fetches the commits that a clone lacks. It only adds objects, and changes no ref or file.
    class Remote
      FETCH = %w[
        fetch --quiet --no-tags --no-recurse-submodules --no-auto-gc --refmap=
      ].freeze #: Array[String]

      # What git said when it last failed.
      attr_reader :last_error #: String?

      # @rbs @repository: Sandbox::Repository
      # @rbs @progress: Experiment::Progress
      # @rbs @name: String?

      #: (Sandbox::Repository, Experiment::Progress) -> void
      def initialize(repository, progress)
        @repository = repository
        @progress = progress
        @name = repository.remote
      end

      # The clone's copy of one of the remote's branches.
      #
      #: (String) -> String?
      def tracked(branch) = (@repository.commit?("refs/remotes/#{@name}/#{branch}") if @name)

      # The commit that the remote has for a branch, a tag or HEAD. A full id is returned as it is.
      #
      #: (String) -> String?
      def lookup(ref)
        return ref if ref.match?(/\A(\h{40}|\h{64})\z/)

        plain = ref.delete_prefix("#{@name}/")
        wanted = ["refs/heads/#{plain}", "refs/tags/#{plain}^{}", "refs/tags/#{plain}"]
        wanted = [plain] if plain == "HEAD"
        found = run(["ls-remote"], wanted).to_s.lines.map(&:split).to_h { |id, name| [name, id] }
        found.values_at(*wanted).compact.first
      end

      # Whether it worked.
      #
      #: (String, *String) -> bool
      def fetch(commit, *options)
        @progress.step("Fetching #{commit[0, 10]} #{options.join(" ")}".strip) if @name
        !run(FETCH + options, [commit]).nil?
      end

      private

      #: (Array[String], Array[String]) -> String?
      def run(command, refs)
        name = @name
        return unless name

        result = @repository.git.online.attempt(*command, "--", name, *refs)
        @last_error = result.errors.lines.first&.strip unless result.output
        result.output
      end
    end
  end
end
