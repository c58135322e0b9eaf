# frozen_string_literal: true

require "set"

module Paceline
  module Audit
    # Sums up the hits of single requests as findings, one for each place and endpoint.
    class Tally
      # A finding shows this many of the lines that led to its own.
      CALLERS = 3

      # @rbs @user: String
      # @rbs @requests: Hash[Integer, Integer]
      # @rbs @places: Hash[Place, Array[Array[Hit]]]
      # @rbs @cleared: Set[[String, String, Array[[String, Integer]]]]

      Place = Struct.new(
        :endpoint, #: Integer
        :code, #: String
        :subject, #: String
        :line #: [String, Integer]?
      )

      # `user` says who makes the requests, in words that follow "by".
      #
      #: (String) -> void
      def initialize(user)
        @user = user
        @requests = Hash.new(0)
        @places = {}
        @cleared = Set.new
      end

      # Adds one request. A request that is not `warm` has costs that do not last, so it can only
      # clear other hits.
      #
      #: (Integer, Array[Hit], warm: bool) -> void
      def add(endpoint, hits, warm:)
        clearing, found = hits.partition(&:clears?)
        @cleared.merge(clearing.map(&:identity))
        return unless warm

        @requests[endpoint] += 1
        places = found.group_by do |hit|
          Place.new(endpoint, hit.code, hit.subject, hit.lines.first)
        end
        places.each { |place, own| (@places[place] ||= []) << own }
      end

      # The findings as the round's file stores them.
      #
      #: () -> Array[Hash[String, untyped]]
      def findings
        @places.filter_map do |place, requests|
          standing = requests.map { |hits| hits.reject { |hit| @cleared.include?(hit.identity) } }
          standing.reject!(&:empty?)
          finding(place.endpoint, standing) if standing.any?
        end
      end

      private

      # The message and the lines are those of the request with the median cost.
      #
      #: (Integer, Array[Array[Hit]]) -> Hash[String, untyped]
      def finding(endpoint, requests)
        by_cost = requests.sort_by { |hits| hits.sum { |hit| hit.ms.to_f } }
        typical = by_cost.fetch(requests.size / 2).fetch(0)
        file, line = typical.lines.first
        callers = typical.lines.uniq.drop(1).first(CALLERS)
        share = requests.size.fdiv(@requests.fetch(endpoint))
        {
          "code" => typical.code, "subject" => typical.subject,
          "message" => message(typical, requests.size),
          "endpoint" => endpoint, "file" => file, "line" => line,
          "callers" => callers.map { |place| place.join(":") },
          "cost_ms" => cost(requests, share, &:ms), "cost_mb" => cost(requests, share, &:mb)
        }
      end

      # "Not used" is true only of the requests that were seen, so the message counts them.
      #
      #: (Hit, Integer) -> String?
      def message(hit, requests)
        return hit.message unless hit.remedy

        "#{hit.message} in #{Figures.count(requests, "request")} by #{@user}. " \
          "Check whether another user, setting or record needs it. #{hit.remedy}"
      end

      # The cost for the endpoint's average request. `share` of its requests have the finding.
      # The median keeps a stall of the machine out of the cost.
      #
      #: (Array[Array[Hit]], Float) { (Hit) -> Float? } -> Float?
      def cost(requests, share, &amount)
        sums = requests.filter_map { |hits| hits.filter_map(&amount).reduce(:+) }
        (Stats::Summary.median(sums) * share).round(4).to_f if sums.any?
      end
    end
  end
end
