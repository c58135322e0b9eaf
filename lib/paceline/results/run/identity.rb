# frozen_string_literal: true

module Paceline
  module Run
    # What must be equal for the rounds of two runs to count as one experiment.
    class Identity
      # These settings say how long a run takes and how it is judged. They do not change a round.
      IGNORED = %w[seed rounds budget margin confidence metric at_once].freeze #: Array[String]

      # Each value, by the words that a message uses for it.
      attr_reader :parts #: Record::json

      attr_reader :seal #: Seal::seal?

      #: (Head) -> void
      def initialize(head)
        @parts = {"the command" => head.command}
        @seal = head.sources.seal
        add_plan(head.plan.to_h)
        add_sources(head.sources, head.plan.variants)
      end

      # The names of the parts that differ.
      #
      #: (Identity) -> Array[String]
      def differences(other)
        changed = (parts.keys | other.parts.keys).reject { |name| parts[name] == other.parts[name] }
        return changed if changed.any?

        (Seal.comparable?([seal, other.seal]) && seal != other.seal) ? ["a masked value"] : []
      end

      private

      # Every key counts, also one that only a feature knows. A folder's path does not count.
      #
      #: (Record::json) -> void
      def add_plan(plan)
        plan.except("app", "dir", "settings").each { |key, value| parts["the #{key}"] = value }
        settings = plan["app"].to_h.except("dir").merge(plan["settings"].to_h.except(*IGNORED))
        settings.each { |key, value| parts["`#{key}`"] = value }
      end

      #: (Sources::Stored, Array[StoredPlan::Variant]) -> void
      def add_sources(sources, variants)
        parts["the scenario's steps or data"] = sources.scenario
        parts["a file that a command names"] = sources.named
        parts["the working tree"] = sources.variants.filter_map(&:files).uniq
        sources.variants.zip(variants) do |code, variant|
          parts["the commit of #{variant&.name}"] = code.commit
          parts["the Ruby of #{variant&.name}"] = code.ruby
        end
      end
    end
  end
end
