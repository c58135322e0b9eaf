# frozen_string_literal: true

module Paceline
  module Run
    # What must be equal for the rounds of two runs to count as one experiment.
    class Identity
      # These say how long a run goes on and how it is judged, and leave a round as it is.
      FREE = %w[seed rounds budget margin confidence metric at_once].freeze #: Array[String]
      SOURCES = {"commit" => "the commit of", "ruby" => "the Ruby of"}.freeze #: Hash[String, String]

      # Each by what a message calls it.
      attr_reader :parts #: Hash[String, untyped]

      # Its `Seal`, if it has one.
      attr_reader :seal #: untyped

      # `head` is what run.json holds.
      #
      #: (Hash[String, untyped]) -> void
      def initialize(head)
        plan = head.fetch("plan")
        @parts = {"the command" => head["command"]}
        plan.except("app", "dir", "settings").each { |key, value| parts["the #{key}"] = value }
        plan["app"].to_h.except("dir").merge(plan["settings"].to_h.except(*FREE)).each { |key, value| parts["`#{key}`"] = value }
        @seal = head["sources"].to_h["masked"]
        add_sources(head["sources"].to_h, plan["variants"].to_a)
      end

      #: (Identity) -> Array[String]
      def differences(other)
        changed = (parts.keys | other.parts.keys).reject { |name| parts[name] == other.parts[name] }
        broken = Seal.comparable?([seal, other.seal]) && seal != other.seal
        (broken && changed.empty?) ? ["a masked value"] : changed
      end

      private

      #: (Hash[String, untyped], Array[Hash[String, untyped]]) -> void
      def add_sources(sources, variants)
        parts["the scenario's steps or data"] = sources["scenario"]
        parts["a file that a command names"] = sources["named"]
        parts["the working tree"] = sources["variants"].to_a.filter_map { |source| source["files"] }.uniq
        sources["variants"].to_a.zip(variants) do |source, variant|
          SOURCES.each { |key, words| parts["#{words} #{variant.to_h["name"]}"] = source[key] }
        end
      end
    end
  end
end
