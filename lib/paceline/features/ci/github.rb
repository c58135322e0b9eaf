# frozen_string_literal: true

require "json"

module Paceline
  module Ci
    # GitHub Actions.
    class Github < Service
      HEADERS = {"Accept" => "application/vnd.github+json", "X-GitHub-Api-Version" => "2022-11-28"}.freeze #: Hash[String, String]
      REFUSED = "The token may not write comments. That of a pull request from a fork never may; " \
        "otherwise give the job `permissions: pull-requests: write`."
      USE_PULL_REQUEST = "Run the job `on: pull_request`, and give actions/checkout no `ref:`. " \
        "Do not check out a fork's code under another event: it could read your secrets."

      # @rbs @event: Hash[String, untyped]?

      # A pull request is checked out already merged. Its first parent is then what it
      # was merged into, which the event's own base may lag behind.
      #
      #: (Array[String]) -> String?
      def target(parents)
        return parents.first if parents.size == 2 && parents.last == event.dig("pull_request", "head", "sha")

        default = event.dig("repository", "default_branch")
        pushed = real(event["before"]) if @env["GITHUB_REF_NAME"] == default
        @env["GITHUB_BASE_REF"] || event.dig("merge_group", "base_sha") || pushed || default
      end

      #: () -> bool
      def for_commit? = proposed.any? || @env["GITHUB_EVENT_NAME"] == "push"

      # Events such as pull_request_target, issue_comment and workflow_run are about a change,
      # but check out the default branch. A comment's event does not name the commit.
      #
      #: (String) { (String) -> bool } -> void
      def check_checkout(head, &)
        missed = if proposed.any?
          proposed.none?(&)
        else
          event.dig("issue", "pull_request") && head == @env["GITHUB_SHA"]
        end
        return unless missed

        raise InputError, "This job is about #{proposed.first&.slice(0, 10) || "a pull request"}, " \
          "but the checkout is #{head[0, 10]}, so that change would not be measured " \
          "(the event is #{@env.fetch("GITHUB_EVENT_NAME", "not named")}). #{USE_PULL_REQUEST}"
      end

      #: () -> String?
      def summary_file = @env["GITHUB_STEP_SUMMARY"]

      #: () -> String?
      def job_url
        server, repository, run = @env.values_at("GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_RUN_ID")
        "#{server}/#{repository}/actions/runs/#{run}" if server && repository && run
      end

      #: () -> String
      def job = @env.values_at("GITHUB_WORKFLOW", "GITHUB_JOB").join("/")

      #: () -> Comments?
      def comments
        number = event.dig("pull_request", "number") or return
        token = required("GITHUB_TOKEN", "Give the step `env: GITHUB_TOKEN: ${{ github.token }}`.")
        issues = "#{required("GITHUB_API_URL")}/repos/#{required("GITHUB_REPOSITORY")}/issues"
        http = Http.new(HEADERS.merge("Authorization" => "Bearer #{token}"), refused: REFUSED)
        Comments.new(http, "#{issues}/#{number}/comments", edit: ["PATCH", "#{issues}/comments"])
      end

      private

      # The commit that the event is about, and the one that it was squashed into, if it is merged.
      #
      #: () -> Array[String]
      def proposed
        request = event["pull_request"].to_h
        heads = %w[merge_group workflow_run check_suite check_run].map { |kind| event.dig(kind, "head_sha") }
        [request.dig("head", "sha"), (request["merge_commit_sha"] if request["merged"]), *heads].compact
      end

      #: () -> Hash[String, untyped]
      def event = (@event ||= read_event)

      #: () -> Hash[String, untyped]
      def read_event
        path = @env["GITHUB_EVENT_PATH"] or return {}
        found = JSON.parse(TextFile.read(path, limit_mb: 32))
        found.is_a?(Hash) ? found : raise(JSON::ParserError)
      rescue JSON::ParserError
        raise InputError, "#{path}, which GITHUB_EVENT_PATH names, is no event in JSON. Unset that variable, and give --base."
      end
    end
  end
end
