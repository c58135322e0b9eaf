# frozen_string_literal: true

module Paceline
  module Ci
    # GitLab CI.
    class Gitlab < Service
      TOKEN = "Set GITLAB_TOKEN to an access token with the `api` scope; the job's own token " \
        "may not write notes, and a pipeline in a fork does not get your variables."

      # A merged results pipeline has the first variable. Other merge request pipelines have the
      # second.
      #
      #: (Array[String]) -> String?
      def target(parents)
        default = @env["CI_DEFAULT_BRANCH"]
        pushed = existing(@env["CI_COMMIT_BEFORE_SHA"]) if @env["CI_COMMIT_BRANCH"] == default
        @env["CI_MERGE_REQUEST_TARGET_BRANCH_SHA"] || @env["CI_MERGE_REQUEST_DIFF_BASE_SHA"] ||
          @env["CI_MERGE_REQUEST_TARGET_BRANCH_NAME"] || pushed || default
      end

      #: () -> bool
      def for_commit? = %w[push merge_request_event].include?(@env["CI_PIPELINE_SOURCE"])

      #: (String) { (String) -> bool } -> void
      def check_checkout(head)
        proposed = @env["CI_COMMIT_SHA"] if @env["CI_MERGE_REQUEST_IID"]
        return if proposed.nil? || yield(proposed)

        raise InputError.new("This job is about #{proposed[0, 10]}, " \
          "but the checkout is #{head[0, 10]}, so that change would not be measured.",
          code: :wrong_checkout, remedy: "Do not check out another branch before Paceline runs.")
      end

      #: () -> String?
      def job_url = @env["CI_JOB_URL"]

      #: () -> String
      def job = @env["CI_JOB_NAME"].to_s

      #: () -> Comments?
      def comments
        number = @env["CI_MERGE_REQUEST_IID"]
        return unless number

        headers = {"PRIVATE-TOKEN" => required("GITLAB_TOKEN", TOKEN)}
        project = "#{required("CI_API_V4_URL")}/projects/#{required("CI_MERGE_REQUEST_PROJECT_ID")}"
        notes = "#{project}/merge_requests/#{number}/notes"
        Comments.new(ServiceClient.new(headers, refused: TOKEN), notes, edit: ["PUT", notes])
      end
    end
  end
end
