# frozen_string_literal: true

module Paceline
  module Audit
    # Gathers what the checks found in single requests into findings, one for each
    # place and endpoint, as a round's file keeps them.
    class Tally
      # @rbs!
      #   type hit = Hash[String, untyped]

      # A finding shows this many of the lines that led to its own.
      CALLERS = 3

      # @rbs @user: String
      # @rbs @requests: Hash[Integer, Integer]
      # @rbs @hits: Hash[Array[untyped], Array[hit]]
      # @rbs @acquitted: Hash[Array[untyped], bool]

      # `user` says who makes the requests, in words that follow "by".
      #
      #: (String) -> void
      def initialize(user)
        @user = user
        @requests = Hash.new(0)
        @hits = {}
        @acquitted = {}
      end

      # One request. A cold one has costs that do not last, but it can still clear a suspect.
      #
      #: (Integer, Array[hit], warm: bool) -> void
      def add(endpoint, hits, warm:)
        acquittals, found = hits.partition { |hit| hit["acquits"] }
        acquittals.each { |hit| @acquitted[suspect(hit)] = true }
        return unless warm

        request = @requests[endpoint] += 1
        found.each do |hit|
          place = [endpoint, hit.fetch("code"), hit.fetch("subject"), hit.fetch("lines").first]
          (@hits[place] ||= []) << hit.merge("request" => request)
        end
      end

      #: () -> Array[Hash[String, untyped]]
      def findings
        @hits.filter_map do |place, hits|
          requests = hits.reject { |hit| @acquitted[suspect(hit)] }.group_by { |hit| hit.fetch("request") }.values
          finding(place.fetch(0), requests) if requests.any?
        end
      end

      private

      #: (hit) -> Array[untyped]
      def suspect(hit) = hit.values_at("code", "subject", "lines")

      # The message is that of a middling request.
      #
      #: (Integer, Array[Array[hit]]) -> Hash[String, untyped]
      def finding(endpoint, requests)
        typical = requests.sort_by { |hits| hits.sum { |hit| hit["ms"].to_f } }.fetch(requests.size / 2).fetch(0)
        (file, line), *callers = typical.fetch("lines").uniq
        share = requests.size.fdiv(@requests.fetch(endpoint))
        typical.slice("code", "subject").merge(
          "message" => message(typical, requests.size),
          "endpoint" => endpoint, "file" => file, "line" => line, "callers" => callers.first(CALLERS).map { |place| place.join(":") },
          "cost_ms" => cost(requests, "ms", share), "cost_mb" => cost(requests, "mb", share)
        )
      end

      # That something was not used holds only for the requests that were seen.
      #
      #: (hit, Integer) -> String
      def message(hit, requests)
        return hit.fetch("message") unless hit["remedy"]

        "#{hit["message"]} in #{Figures.count(requests, "request")} by #{@user}. " \
          "Check whether another user, setting or record needs it. #{hit["remedy"]}"
      end

      # For the endpoint's average request. The median keeps a stall of the machine out of it.
      #
      #: (Array[Array[hit]], String, Float) -> Float?
      def cost(requests, key, share)
        sums = requests.filter_map { |hits| hits.filter_map { |hit| hit[key] }.reduce(:+) }
        (Stats::Summary.median(sums) * share).round(4).to_f if sums.any?
      end
    end
  end
end
