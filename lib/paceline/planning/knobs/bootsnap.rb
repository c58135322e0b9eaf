# frozen_string_literal: true

module Paceline
  module Knobs
    # Whether the app's own Bootsnap caches its load path and its compiled code.
    class Bootsnap < Knob
      #: () -> Array[String]
      def self.choices = ON_OFF

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.env.delete_if { |name, _| name.start_with?("DISABLE_BOOTSNAP") }
        launch.env["DISABLE_BOOTSNAP"] = "1" unless on?
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if observed["bootsnap"] == on?

        if on?
          "the app does not load Bootsnap. " \
            'Add the gem, and `require "bootsnap/setup"` to config/boot.rb.'
        else
          "Bootsnap is on all the same. " \
            'Load it with `require "bootsnap/setup"`, which can be switched off.'
        end
      end

      private

      #: (String, String) -> String
      def read(value, base) = on_or_off(value)
    end
  end
end
