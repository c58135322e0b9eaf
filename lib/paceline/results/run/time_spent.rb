# frozen_string_literal: true

module Paceline
  module Run
    # Where a run's time went, in seconds.
    class TimeSpent < Record
      # By key: the name of the phase, as the progress line shows it.
      PHASES = {
        "preparing_s" => "preparing", "booting_s" => "booting", "warming_s" => "warming up",
        "measuring_s" => "measuring"
      }.freeze #: Hash[String, String]

      # `phases` has seconds by name. The rest of the `total` is other work, such as judging.
      #
      #: (Hash[String, Float], Float) -> TimeSpent
      def self.of(phases, total)
        seconds = PHASES.transform_values { |name| phases.fetch(name, 0.0) }
        other = [total - seconds.values.sum, 0.0].max
        new(seconds.merge("other_s" => other).transform_values { |value| value.round(3) })
      end

      #: (TimeSpent) -> TimeSpent
      def +(other) = TimeSpent.new(to_h.merge(other.to_h) { |_, own, more| (own + more).round(3) })

      #: () -> String
      def to_s
        parts = to_h.keys.map { |key| "#{key.delete_suffix("_s")} #{required(key).round} s" }
        "Time: #{parts.join(", ")}."
      end
    end
  end
end
