# frozen_string_literal: true

module Paceline
  module Ci
    # Finds the commit to compare the checkout with: where it forked from its target.
    class MergeBase
      # Without a named target, the first of these that exists is used.
      DEFAULT_BRANCHES = %w[HEAD main master].freeze #: Array[String]
      DEEPENING = %w[--deepen=50 --deepen=1000 --unshallow].freeze #: Array[String]

      # @rbs @repository: Sandbox::Repository
      # @rbs @remote: Remote
      # @rbs @head: String

      #: (Sandbox::Repository, Experiment::Progress) -> void
      def initialize(repository, progress)
        @repository = repository
        @remote = Remote.new(repository, progress)
        head = repository.commit?("HEAD")
        unless head
          raise InputError.new("#{repository.top} has no commit yet.", code: :no_merge_base,
            remedy: "Commit the app first.")
        end

        @head = head
      end

      # The commit, and what it is in words. `asked` is the user's choice of a target.
      #
      #: (String?, Service) -> [String, String]
      def find(asked, service)
        base, role = choose(asked, service)
        service.check_checkout(@head) { |commit| in_head?(commit) && !ancestor?(commit, base) }
        [base, role]
      end

      #: () -> bool
      def changed? = !@repository.git.run("status", "--porcelain", "--untracked-files=no").empty?

      private

      #: (String?, Service) -> [String, String]
      def choose(asked, service)
        name = asked || service.target(parents)
        target = name ? resolve(name, own_first: !asked.nil?) : default_branch
        shown = name&.sub(/\A(\h{10})\h{30,}\z/, "\\1") || "the default branch"
        found = parents.first(1).include?(target) ? target : merge_base(target, shown)
        return [found, "the merge base with #{shown}"] unless found == @head
        if changed? && !service.for_commit?
          return [found, "the commit under the uncommitted changes"]
        end

        parent = parents.first
        unless parent
          raise InputError.new("The head is the first commit, with nothing to compare it with.",
            code: :no_merge_base, remedy: "Add one.")
        end

        [resolve(parent), "the head's parent, as the head is already part of #{shown}"]
      end

      #: (String) -> bool
      def in_head?(commit) = parents.include?(commit) || ancestor?(commit, @head)

      #: (String, String) -> bool
      def ancestor?(commit, other)
        !@repository.git.run?("merge-base", "--is-ancestor", "--end-of-options", commit, other).nil?
      end

      # The commit itself names its parents, even where a shallow clone hides them.
      #
      #: () -> Array[String]
      def parents
        header = @repository.git.run("cat-file", "commit", @head).partition("\n\n").first
        header.lines.grep(/\Aparent /).map { |line| line.split.fetch(1) }
      end

      #: () -> String
      def default_branch
        found = DEFAULT_BRANCHES.filter_map { |name| @remote.tracked(name) }.first
        found ||= fetch("HEAD")
        found ||= DEFAULT_BRANCHES.drop(1).filter_map { |name| @repository.commit?(name) }.first
        return found if found

        raise InputError.new("There is no merge base, as #{@repository.top} has no default " \
          "branch to be found. #{git_error}Name the branch to compare with: --base BRANCH.",
          code: :no_merge_base)
      end

      # With `own_first`, the clone's own branch is preferred to its copy of the remote's.
      #
      #: (String, ?own_first: bool) -> String
      def resolve(name, own_first: false)
        known = [@remote.tracked(name), @repository.commit?(name)]
        found = (own_first ? known.reverse : known).compact.first || fetch(name)
        return found if found

        raise InputError.new("There is no merge base, as `#{name}` is neither in this clone nor " \
          "to be had from its remote. #{git_error}If the history was rewritten, " \
          "that commit may be gone.", code: :no_merge_base, remedy: "Name another with --base.")
      end

      #: (String) -> String?
      def fetch(name)
        commit = @remote.lookup(name)
        return unless commit

        known = @repository.commit?(commit)
        return known if known

        depth = @repository.shallow? ? ["--depth=1"] : [] #: Array[String]
        @repository.commit?(commit) if @remote.fetch(commit, *depth)
      end

      #: (String, String, ?Array[String]) -> String
      def merge_base(target, shown, steps = DEEPENING)
        found = certain_base(target)
        return found if found

        deepened = steps.any? && @repository.shallow? && @remote.fetch(target, steps.fetch(0))
        raise InputError.new(no_base(shown), code: :no_merge_base) unless deepened

        merge_base(target, shown, steps.drop(1))
      end

      # Nil if a shallow clone cuts off a line above the common commit, as a nearer common commit
      # may lie behind that cut.
      #
      #: (String) -> String?
      def certain_base(target)
        found = @repository.git.run?("merge-base", @head, target)&.chomp
        return found unless found && @repository.shallow?

        cut_off = @repository.git.run("rev-list", "--max-parents=0", @head, target, "^#{found}")
        found if cut_off.empty?
      end

      #: (String) -> String
      def no_base(shown)
        if @repository.shallow?
          "There is no merge base with #{shown} in this shallow clone, " \
            "and it could not be deepened. #{git_error}" \
            "Clone all of it (`fetch-depth: 0` on GitHub, `GIT_DEPTH: 0` on GitLab)."
        else
          "There is no merge base: the head shares no commit with #{shown}. If that history " \
            "was rewritten, rebase onto it; or name a commit of this branch with --base."
        end
      end

      #: () -> String?
      def git_error
        text = @remote.last_error
        "Git says: #{text.delete_suffix(".")}. " if text
      end
    end
  end
end
