# frozen_string_literal: true

module Paceline
  module Ci
    # Posts a message in the format of Slack's incoming webhooks. The address is a secret, so it
    # comes only from an environment variable.
    class Webhook
      VARIABLE = "PACELINE_WEBHOOK_URL"

      # Slack shortens a longer text.
      LONGEST = 3500
      ESCAPES = {"&" => "&amp;", "<" => "&lt;", ">" => "&gt;"}.freeze #: Hash[String, String]

      # @rbs @url: String

      #: (String) -> void
      def initialize(url)
        @url = url
      end

      # With its angle brackets escaped, text can neither link nor call a whole channel.
      #
      #: (Array[String]) -> void
      def post(lines)
        text = lines.join("\n")[0, LONGEST].to_s.gsub(/[&<>]/, ESCAPES)
        remedy = "Check that #{VARIABLE} is a webhook that still exists."
        client = ServiceClient.new({}, refused: remedy)
        body = {"text" => text, "mrkdwn" => false}
        ServiceClient.with_retries { client.call("POST", @url, body) }
      end
    end
  end
end
