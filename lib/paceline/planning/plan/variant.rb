# frozen_string_literal: true

module Paceline
  module Plan
    # The subject with one value for each knob.
    class Variant
      attr_reader :name #: String
      attr_reader :knobs #: Array[Knobs::Knob]

      # Which of the plan's commands it runs, where there are several.
      attr_reader :command #: Integer

      # Equal names are numbered, so that a subject can run against itself.
      #
      #: (Array[Variant]) -> Array[Variant]
      def self.numbered(variants)
        taken = [] #: Array[String]
        variants.map do |variant|
          name = (1..).lazy.map { |count| (count == 1) ? variant.name : "#{variant.name} (#{count})" }.find { |free| !taken.include?(free) }
          new(name.to_s, variant.knobs, command: variant.command).tap { |made| taken << made.name }
        end
      end

      #: (String, Array[Knobs::Knob], ?command: Integer) -> void
      def initialize(name, knobs, command: 0)
        @command = command
        @name = name
        @knobs = knobs.freeze
        freeze
      end

      # Stops at a knob that cannot work, where that shows before a start.
      #
      #: (Sandbox::Launch) -> void
      def check(launch)
        knobs.each { |knob| knob.objection(launch)&.then { |reason| raise Error, "#{knob} cannot take effect: #{reason}" } }
      end

      #: () -> Hash[String, untyped]
      def to_h = {"name" => name, "knobs" => knobs.to_h { |knob| [knob.name, knob.shown_value] }}
    end
  end
end
