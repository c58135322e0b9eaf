# frozen_string_literal: true

module Paceline
  module Ci
    # GitHub Actions.
    class Github < Service
      HEADERS = {
        "Accept" => "application/vnd.github+json", "X-GitHub-Api-Version" => "2022-11-28"
      }.freeze #: Hash[String, String]
      REFUSED = "The token may not write comments. That of a pull request from a fork never may; " \
        "otherwise give the job `permissions: pull-requests: write`."
      PASS_TOKEN = "Give the step `env: GITHUB_TOKEN: ${{ github.token }}`."
      USE_PULL_REQUEST = "Run the job `on: pull_request`, and give actions/checkout no `ref:`. " \
        "Do not check out a fork's code under another event: it could read your secrets."

      # @rbs @event: GithubEvent?

      # A pull request is checked out already merged. Its first parent is then what it
      # was merged into, which the event's own base may lag behind.
      #
      #: (Array[String]) -> String?
      def target(parents)
        return parents.first if parents.size == 2 && parents.last == event.pull_request_head

        default = event.default_branch
        pushed = existing(event.before_push) if @env["GITHUB_REF_NAME"] == default
        @env["GITHUB_BASE_REF"] || event.merge_group_base || pushed || default
      end

      #: () -> bool
      def for_commit? = event.commits.any? || @env["GITHUB_EVENT_NAME"] == "push"

      # Events such as pull_request_target, issue_comment and workflow_run are about a change,
      # but check out the default branch. A comment's event does not name the commit.
      #
      #: (String) { (String) -> bool } -> void
      def check_checkout(head, &)
        proposed = event.commits
        missed = if proposed.any?
          proposed.none?(&)
        else
          event.comment_on_pull_request? && head == @env["GITHUB_SHA"]
        end
        return unless missed

        about = proposed.first&.slice(0, 10) || "a pull request"
        raise InputError.new("This job is about #{about}, but the checkout is #{head[0, 10]}, " \
          "so that change would not be measured (the event is " \
          "#{@env.fetch("GITHUB_EVENT_NAME", "not named")}).", code: :wrong_checkout,
          remedy: USE_PULL_REQUEST)
      end

      #: () -> String?
      def summary_file = @env["GITHUB_STEP_SUMMARY"]

      #: () -> String?
      def job_url
        parts = @env.values_at("GITHUB_SERVER_URL", "GITHUB_REPOSITORY", "GITHUB_RUN_ID")
        server, repository, run = parts
        "#{server}/#{repository}/actions/runs/#{run}" if parts.all?
      end

      #: () -> String
      def job = @env.values_at("GITHUB_WORKFLOW", "GITHUB_JOB").join("/")

      #: () -> Comments?
      def comments
        number = event.pull_request_number
        return unless number

        headers = HEADERS.merge("Authorization" => "Bearer #{required("GITHUB_TOKEN", PASS_TOKEN)}")
        issues = "#{required("GITHUB_API_URL")}/repos/#{required("GITHUB_REPOSITORY")}/issues"
        client = ServiceClient.new(headers, refused: REFUSED)
        Comments.new(client, "#{issues}/#{number}/comments", edit: ["PATCH", "#{issues}/comments"])
      end

      private

      #: () -> GithubEvent
      def event = (@event ||= GithubEvent.read(@env["GITHUB_EVENT_PATH"]))
    end
  end
end
