# frozen_string_literal: true

module Paceline
  module Fix
    # Groups N+1 findings by the relation that fetched their records, and proposes one preload
    # for each such relation.
    class Preloads
      CAVEAT = "Other code that uses this relation now loads these associations too, " \
        "and sees them as they were when the records were fetched."

      # @rbs @checkout: Checkout
      # @rbs @origins: Array[Origin]
      # @rbs @findings: Array[Audit::Finding]
      # @rbs @sites: Hash[Origin, Array[Writers::Preload]]

      #: (Checkout, Array[Origin], Array[Audit::Finding]) -> void
      def initialize(checkout, origins, findings)
        @checkout = checkout
        @origins = origins
        @findings = findings
        @sites = {}
      end

      #: () -> Array[Proposal]
      def proposals
        chosen = @origins.filter_map do |origin|
          site = best_site(origin) if findings_of(origin).any?
          [site, origin] if site
        end #: Array[[Writers::Preload, Origin]]
        groups = chosen.group_by { |site, _| site.key }.values
        groups.map { |same| proposal(same.fetch(0).first, same.map(&:last)) }
      end

      # Why a finding is in no proposal.
      #
      #: (Audit::Finding) -> String
      def obstacle(finding)
        origin = @origins.find { |found| findings_of(found).include?(finding) }
        return "A preload alone cannot answer this query." unless origin

        "No line that builds the relation is sure to have #{origin.model} records on every page."
      end

      private

      #: (Origin) -> Array[Audit::Finding]
      def findings_of(origin)
        needs = origin.needs.map { |need| [need.subject, need.place] }
        @findings.select { |finding| needs.any?([finding.subject, finding.place]) }
      end

      #: (Writers::Preload, Array[Origin]) -> Proposal
      def proposal(site, origins)
        paths = origins.flat_map(&:needs).map(&:path).uniq.sort
        title = "Preload #{paths.map(&:last).uniq.join(", ")} at #{site.place}"
        Proposal.new(title: title, findings: origins.flat_map { findings_of(_1) }.uniq,
          edits: site.edits(paths), caveats: [CAVEAT], counted: true)
      end

      # The best is a place through which nothing is fetched that has no use for the preload.
      # Then comes one that preloads already, one that serves more pages, and the nearest to
      # the loop.
      #
      #: (Origin) -> Writers::Preload?
      def best_site(origin)
        useful = sites(origin).select { |site| site.edits(origin.needs.map(&:path)).any? }
        ranked = useful.each_with_index.map do |site, index|
          users = @origins.select { |other| sites(other).any? { |own| own.key == site.key } }
          needy, idle = users.map(&:lines).uniq.partition { |lines| needs_like?(lines, origin) }
          flags = [idle.empty?, site.preloads?, !site.variable?].map { |flag| flag ? 1 : 0 }
          [[*flags, idle.empty? ? needy.size : 0, index], site]
        end #: Array[[Array[Integer], Writers::Preload]]
        ranked.max_by(&:first)&.last
      end

      # True if what these lines fetch has needed one of the origin's associations in some request.
      #
      #: (Array[[String, Integer]], Origin) -> bool
      def needs_like?(lines, origin)
        needs = @origins.select { |other| other.lines == lines }.flat_map(&:needs)
        needs.map(&:path).intersect?(origin.needs.map(&:path))
      end

      # Only the files of the origins with a finding are parsed.
      #
      #: (Origin) -> Array[Writers::Preload]
      def sites(origin)
        @sites[origin] ||= origin.lines.filter_map do |file, line|
          Writers::Preload.at(@checkout.fetch(file), line, origin) if files.include?(file)
        rescue Unsafe
          nil
        end
      end

      #: () -> Array[String]
      def files = @origins.select { |origin| origin.needs.any? }.flat_map(&:lines).map(&:first)
    end
  end
end
