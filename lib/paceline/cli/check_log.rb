# frozen_string_literal: true

module Paceline
  module CLI
    # What `paceline check` has seen: as lines of text while it runs, and as JSON at the end.
    class CheckLog
      # @rbs! type request = Hash[String, String | Numeric | bool | nil]

      # Requests that failed, not counting those of the sign-in.
      attr_reader :failures #: Integer

      # @rbs @secrets: Secrets
      # @rbs @show: ^(String) -> void
      # @rbs @sign_in: Array[request]
      # @rbs @actions: Array[[String, Array[request]]]
      # @rbs @warnings: Array[request]

      # The block gets each line of text.
      #
      #: (Secrets) { (String) -> void } -> void
      def initialize(secrets, &show)
        @secrets = secrets
        @show = show
        @failures = 0
        @sign_in = []
        @actions = []
        @warnings = []
      end

      #: (String) -> void
      def begin_action(name)
        @actions << [name, []]
        @show.call(name)
      end

      # The requests before the first action are those of the sign-in.
      #
      #: (Load::Sample, Load::Exchange) -> void
      def add_request(sample, exchange)
        @show.call("sign in") if @actions.empty? && @sign_in.empty?
        request = facts(sample, exchange)
        (@actions.last&.last || @sign_in) << request
        answer = exchange.response ? describe(request, sample) : "no answer"
        @show.call("  #{sample.ok? ? "ok    " : "FAILED"} #{exchange.request} -> #{answer}")
        return if sample.ok? || sample.phase == :sign_in

        @failures += 1
        sample.complaint.to_s.each_line(chomp: true) { |line| @show.call("         #{line}") }
      end

      #: (String, String) -> void
      def add_warning(code, message)
        @warnings << {"code" => code, "message" => message}
        @show.call("Warning (#{code}): #{message}")
      end

      #: () -> Hash[String, untyped]
      def to_h
        actions = @actions.map do |name, requests|
          ok = requests.any? && requests.all? { |request| request["ok"] }
          {"name" => @secrets.scrub(name), "ok" => ok, "requests" => masked(requests)}
        end
        {"sign_in" => masked(@sign_in), "actions" => actions, "warnings" => masked(@warnings)}
      end

      private

      #: (Load::Sample, Load::Exchange) -> request
      def facts(sample, exchange)
        response = exchange.response
        found = {
          "request" => exchange.request.to_s, "ok" => sample.ok?,
          "status" => (sample.status if response), "bytes" => sample.bytes,
          "ms" => (sample.seconds * 1000).round(3),
          "content_type" => response&.header("content-type")&.[](/[^;]*/),
          "location" => response&.header("location"),
          "title" => response&.body&.[](%r{<title>\s*([^<]*?)\s*</title>}n, 1),
          "problem" => sample.complaint
        } #: request
        found.transform_values { |value| value.is_a?(String) ? Utf8.from(value) : value }
      end

      #: (request, Load::Sample) -> String
      def describe(request, sample)
        location, title = request.values_at("location", "title")
        about = location ? "to #{location}" : title && "\"#{title}\""
        time = "#{Figures.number(sample.seconds * 1000)} ms"
        [sample.status, request["content_type"], "#{sample.bytes} bytes", time, about]
          .compact.join(", ")
      end

      #: (Array[request]) -> Array[request]
      def masked(rows)
        rows.map do |row|
          row.transform_values { |value| value.is_a?(String) ? @secrets.scrub(value) : value }
        end
      end
    end
  end
end
