# frozen_string_literal: true

module Paceline
  module Knobs
    # When the workers collect garbage: as usual, between requests, or only at a memory cap.
    class GC < Knob
      MODES = %w[default out_of_band off].freeze #: Array[String]

      # The servers in which the probe sees a request end.
      OUT_OF_BAND = %w[puma unicorn pitchfork].freeze #: Array[String]

      # The default cap of each worker. It is lower if the machine has little memory.
      CAP_MB = 1024

      #: () -> Array[String]
      def self.choices = MODES

      # The cap depends on the `workers` knob, so this one comes after it.
      #
      #: () -> Integer
      def stage = 4

      #: (Sandbox::Launch) -> void
      def apply(launch)
        return if mode == "default"

        launch.probe["gc"] = mode
        launch.probe["gc_cap"] = cap_mb(launch) << 20
        launch.probe["parts"] = Array(launch.probe["parts"]) | ["gc_mode"]
      end

      #: (Sandbox::Launch) -> String?
      def conflict(launch)
        return if mode != "out_of_band"
        return if OUT_OF_BAND.include?(launch.server) && launch.command.nil?

        "out-of-band GC needs one of the servers #{OUT_OF_BAND.join(", ")}, started by Paceline."
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if mode == "default" || observed["gc"] == mode

        "its collector is on again. " \
          "Look for GC.enable in the app, or raise the cap, as in gc=#{mode}:2GB."
      end

      private

      #: () -> String
      def mode = value.partition(":").first

      #: (Sandbox::Launch) -> Integer
      def cap_mb(launch)
        return value.partition(":").last.to_i if value.include?(":")

        workers = [launch.workers.to_i, 1].max
        [CAP_MB, Host::Memory.available_mb&.div(3 * workers)].compact.min.to_i
      end

      #: (String, String) -> String
      def read(value, base)
        word, colon, cap = value.partition(":")
        mode = one_of(word.tr("-", "_"), MODES)
        return mode if colon.empty?

        megabytes = cap.match?(/\A\d[\d.]* ?[mg]/i) ? Quantity.megabytes(cap) : 0.0
        return "#{mode}:#{megabytes.round}MB" if mode != "default" && megabytes >= 16

        raise InputError.new("`#{value}` is no value for gc.", code: :bad_value,
          remedy: "A cap of 16MB or more goes after off or out_of_band, like off:512MB.")
      end
    end
  end
end
