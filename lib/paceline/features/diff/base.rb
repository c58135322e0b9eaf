# frozen_string_literal: true

module Paceline
  module Diff
    # The commit that the working tree is compared with, and the plan for the two.
    # It never asks a remote.
    class Base
      attr_reader :dir #: String
      attr_reader :repository #: Sandbox::Repository

      # @rbs @ref: String?
      # @rbs @flags: Plan::flags
      # @rbs @progress: Experiment::Progress

      # Without a `ref`, it is the merge base with the default branch.
      #
      #: (String, String?, Plan::flags, Experiment::Progress) -> void
      def initialize(dir, ref, flags, progress)
        unless File.directory?(dir)
          raise InputError.new("There is no folder #{dir}.", code: :not_found, file: dir,
            remedy: "Name the app's folder with --app.")
        end

        @dir = File.realpath(dir)
        @repository = Sandbox::Repository.new(@dir)
        @ref = ref
        @flags = flags
        @progress = progress
      end

      # Looked up at each call, as a commit or a rebase can move it.
      #
      #: () -> String
      def commit
        ref = @ref
        ref ? repository.commit(ref) : merge_base
      end

      #: (?String) -> Plan::Experiment
      def plan(commit = self.commit)
        role = @ref || "the merge base with the default branch"
        @progress.say("The base is #{commit[0, 10]}, #{role}. The head is the working tree.")
        Plan::Experiment.new(dir, @flags.merge("variant" => ["base:ref=#{commit}", "head:ref=."]))
      end

      # The config file that --config names, if any.
      #
      #: () -> Array[String]
      def configs = Array(@flags["config"]).map { |path| File.expand_path(path) }

      private

      #: () -> String
      def merge_base
        target = default_branch
        found = repository.git.run?("merge-base", "HEAD", target) if target
        return found.chomp if found

        raise InputError.new("#{repository.top} has no merge base with a default branch.",
          code: :no_merge_base, remedy: "Name a commit, as in `paceline diff HEAD`.")
      end

      #: () -> String?
      def default_branch
        names = Ci::MergeBase::DEFAULT_BRANCHES
        tracked = names.map { |name| "refs/remotes/#{repository.remote}/#{name}" }
        own = names.map { |name| "refs/heads/#{name}" }
        (tracked + own).lazy.filter_map { |name| repository.commit?(name) }.first
      end
    end
  end
end
