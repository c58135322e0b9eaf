# frozen_string_literal: true

module Paceline
  module Knobs
    # How many times as many rows the copy of the data has: in all tables, or in one.
    class Rows < Knob
      FACTORS = (1..10_000) #: Range[Integer]

      #: (String) -> Array[String]
      def self.patterns(name) = [name, "#{name}.NAME"]

      #: () -> Array[String]
      def self.choices = %w[1x 3x 10x 100x]

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.rows[table] = value.to_i
      end

      # Preparing has counted the rows of each table that it multiplied, before and after.
      #
      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if value.to_i == 1

        counts = observed["rows"].to_h
        counts = counts.slice(table) unless table.empty?
        return if counts.values.any? { |before, after| after > before }

        "there are no rows to multiply. Name data with `database:`, or make some in `setup:`."
      end

      private

      # Empty for all tables.
      #
      #: () -> String
      def table = name.partition(".").last

      #: (String, String) -> String
      def read(value, base)
        if name.end_with?(".")
          raise InputError.new("`#{name}` names no table.", code: :bad_value,
            remedy: "Write it like rows.comments.")
        end
        factor = value[/\A(\d[\d_]*) ?[x×]\z/i, 1].to_i
        return "#{factor}x" if FACTORS.cover?(factor)

        raise InputError.new("`#{value}` is no value for #{name}.", code: :bad_value,
          remedy: "Give a whole factor from 1x to #{FACTORS.end}x, as in #{name}=1x,10x.")
      end
    end
  end
end
