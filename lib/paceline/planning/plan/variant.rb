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
        renamed = variants.map do |variant|
          name = variant.name
          number = 1
          name = "#{variant.name} (#{number += 1})" while taken.include?(name)
          taken << name
          new(name, variant.knobs, command: variant.command)
        end
        renamed.freeze
      end

      #: (String, Array[Knobs::Knob], ?command: Integer) -> void
      def initialize(name, knobs, command: 0)
        @command = command
        @name = name
        @knobs = knobs.freeze
        freeze
      end

      # Raises an error if a knob cannot work on this machine.
      #
      #: (Sandbox::Launch) -> void
      def check(launch)
        knobs.each do |knob|
          reason = knob.objection(launch)
          raise Error.new("#{knob} cannot take effect: #{reason}", code: :knob_failed) if reason
        end
      end

      #: () -> Hash[String, untyped]
      def to_h = {"name" => name, "knobs" => knobs.to_h { |knob| [knob.name, knob.shown_value] }}
    end
  end
end
