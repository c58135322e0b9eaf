# frozen_string_literal: true

module Paceline
  module Ci
    # The CI service that `paceline ci` runs on. This base class stands for a plain clone.
    class Service
      # @rbs @env: Hash[String, String]

      #: (Hash[String, String]) -> Service
      def self.detect(env)
        return Github.new(env) if env["GITHUB_ACTIONS"] == "true"

        env["GITLAB_CI"] ? Gitlab.new(env) : new(env)
      end

      # A variable that is empty is not set.
      #
      #: (Hash[String, String]) -> void
      def initialize(env)
        @env = env.reject { |_, value| value.strip.empty? }
      end

      # The branch or commit that the head is to be merged into, or was pushed onto.
      # `parents` are the head's parents.
      #
      #: (Array[String]) -> String?
      def target(parents) = nil

      # True if a commit started the job. Any uncommitted changes then come from earlier steps.
      #
      #: () -> bool
      def for_commit? = false

      # Raises if the job is about a change that is not among the commits to be measured.
      # The block says whether a commit is among them.
      #
      #: (String) { (String) -> bool } -> void
      def check_checkout(head, &) = nil

      # The file whose Markdown the job's page shows.
      #
      #: () -> String?
      def summary_file = nil

      #: () -> String?
      def job_url = nil

      # What tells this job's comment from those of other jobs.
      #
      #: () -> String
      def job = ""

      # The comments of the pull request, or nil if the job is for none.
      #
      #: () -> Comments?
      def comments
        raise Undelivered, "only GitHub Actions and GitLab CI have a pull request to comment on. " \
          "Leave out --comment."
      end

      private

      # For a push that creates a branch, the commit before it is all zeros.
      #
      #: (String?) -> String?
      def existing(commit) = (commit unless commit.nil? || commit.match?(/\A0+\z/))

      #: (String, ?String) -> String
      def required(name, remedy = "Pass the runner's variables on to Paceline.")
        @env[name]&.strip || raise(Undelivered, "#{name} is not set. #{remedy}")
      end
    end
  end
end
