# frozen_string_literal: true

module Paceline
  module Ci
    # A message in the format of Slack's incoming webhooks. Its address is a secret, so only a variable gives it.
    class Webhook
      VARIABLE = "PACELINE_WEBHOOK_URL"

      # Slack shortens a longer text.
      LONGEST = 3500

      # @rbs @url: String

      #: (String) -> void
      def initialize(url)
        @url = url
      end

      # With its angle brackets escaped, text can neither link nor call a whole channel.
      #
      #: (Array[String]) -> void
      def post(lines)
        text = lines.join("\n")[0, LONGEST].to_s.gsub(/[&<>]/, "&" => "&amp;", "<" => "&lt;", ">" => "&gt;")
        http = Http.new({}, refused: "Check that #{VARIABLE} is a webhook that still exists.")
        Http.persist { http.call("POST", @url, {"text" => text, "mrkdwn" => false}) }
      end
    end
  end
end
