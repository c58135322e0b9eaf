# frozen_string_literal: true

module Paceline
  module Knobs
    # Whether `Process.warmup` runs in the loaded app, before the workers are forked.
    class Warmup < Knob
      #: () -> Array[String]
      def self.choices = ON_OFF

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.probe["warmup"] = value
        launch.probe["parts"] = launch.probe["parts"].to_a | ["warmup"]
      end

      # When the `ruby` knob is varied too, a Ruby without the method is left out.
      #
      #: (Sandbox::Launch) -> String?
      def conflict(launch)
        return unless on?

        if unforked?(launch)
          "without preloaded workers there is no fork to warm up for. " \
            "Use workers=1 or more, and preload=on."
        elsif launch.ruby_chosen?
          objection(launch)
        end
      end

      #: (Sandbox::Launch) -> String?
      def objection(launch)
        return if !on? || launch.ruby.at_least?("3.3")

        "#{launch.ruby} has no Process.warmup. Use Ruby 3.3 or later."
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if observed["warmup"] == on?
        return "Process.warmup ran all the same. Look for an extension that calls it." unless on?

        "it was not forked from a loaded app. Set workers=1 or more, and preload=on."
      end

      private

      #: (Sandbox::Launch) -> bool
      def unforked?(launch) = launch.workers == 0 || launch.preload == false

      #: (String, String) -> String
      def read(value, base) = on_or_off(value)
    end
  end
end
