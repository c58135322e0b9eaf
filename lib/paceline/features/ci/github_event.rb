# frozen_string_literal: true

require "json"

module Paceline
  module Ci
    # The event that started a job on GitHub Actions.
    class GithubEvent < Run::Record
      # Besides a pull request, these kinds of event name the commit that they are about.
      WITH_HEAD = %w[merge_group workflow_run check_suite check_run].freeze #: Array[String]

      # Without a file, the event is empty.
      #
      #: (String?) -> GithubEvent
      def self.read(path)
        json = JSON.parse(path ? TextFile.read(path, limit_mb: 32) : "{}")
        json.is_a?(Hash) ? new(json) : raise(JSON::ParserError)
      rescue JSON::ParserError
        raise InputError.new("#{path}, which GITHUB_EVENT_PATH names, is no event in JSON.",
          code: :bad_file, file: path, remedy: "Unset that variable, and give --base.")
      end

      def pull_request_number = to_h.dig("pull_request", "number") #: Integer?
      def pull_request_head = to_h.dig("pull_request", "head", "sha") #: String?
      def comment_on_pull_request? = !!to_h.dig("issue", "pull_request") #: bool
      def default_branch = to_h.dig("repository", "default_branch") #: String?
      def merge_group_base = to_h.dig("merge_group", "base_sha") #: String?
      def before_push = raw("before") #: String?

      # The commit that the event is about. For a merged pull request, also its merge commit.
      #
      #: () -> Array[String]
      def commits
        request = raw("pull_request").to_h
        merged = request["merge_commit_sha"] if request["merged"]
        [pull_request_head, merged, *WITH_HEAD.map { |kind| to_h.dig(kind, "head_sha") }].compact
      end
    end
  end
end
