# frozen_string_literal: true

module Paceline
  module Subjects
    # Sorts out the variants that cannot be, such as threads in a server without
    # any. They are left out of a matrix, as long as something is left to compare.
    class Possible
      attr_reader :kept #: Hash[Plan::Variant, Sandbox::Launch]
      attr_reader :notes #: Array[[String, String]]

      #: (Hash[Plan::Variant, Sandbox::Launch], Experiment::Progress) -> void
      def initialize(launches, progress)
        reasons = [] #: Array[String]
        @kept = launches.reject do |variant, launch|
          reason = variant.knobs.filter_map { |knob| knob.conflict(launch) }.first
          reasons << "#{variant.name} is left out: #{reason}" if reason
        end
        raise InputError, "Too few variants are possible. #{reasons.join(" ")}" if kept.size < [launches.size, 2].min

        reasons.each { |reason| progress.say(reason) }
        @notes = reasons.map { |reason| ["left_out", reason] }
      end
    end
  end
end
