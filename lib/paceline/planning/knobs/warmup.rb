# frozen_string_literal: true

module Paceline
  module Knobs
    # Whether `Process.warmup` runs in the loaded app, before the workers are forked.
    class Warmup < Knob
      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.probe["warmup"] = value
        launch.probe["parts"] = launch.probe["parts"].to_a | ["warmup"]
      end

      # Among several Rubies, one without the method is left out.
      #
      #: (Sandbox::Launch) -> String?
      def conflict(launch)
        return if value == "off"
        return "without preloaded workers there is no fork to warm up for. Use workers=1 or more, and preload=on." if unforked?(launch)

        objection(launch) if launch.ruby_chosen?
      end

      #: (Sandbox::Launch) -> String?
      def objection(launch)
        "#{launch.ruby} has no Process.warmup. Use Ruby 3.3 or later." if value == "on" && !launch.ruby.at_least?("3.3")
      end

      #: (Hash[String, untyped]) -> String?
      def mismatch(observed)
        return if observed["warmup"] == (value == "on")
        return "Process.warmup ran all the same. Look for an extension that calls it." if value == "off"

        "it was not forked from a loaded app. Set workers=1 or more, and preload=on."
      end

      private

      #: (Sandbox::Launch) -> bool
      def unforked?(launch) = launch.workers == 0 || launch.preload == false

      #: (String, String) -> String
      def read(value, base) = one_of(Preload::SPELLINGS.fetch(value.downcase, value), %w[off on])
    end
  end
end
