# frozen_string_literal: true

require "json"

module Paceline
  module Ci
    # GitHub Actions.
    class Github < Service
      HEADERS = {"Accept" => "application/vnd.github+json", "X-GitHub-Api-Version" => "2022-11-28"}.freeze #: Hash[String, String]
      REFUSED = "The token may not write comments. That of a pull request from a fork never may; " \
        "otherwise give the job `permissions: pull-requests: write`."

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
