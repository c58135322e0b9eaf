# frozen_string_literal: true

module Paceline
  module Run
    # A share of an experiment's rounds. Shard K of N has round K, and every Nth round after it.
    class Shard
      PATTERN = %r{\A\s*(\d{1,4})\s*/\s*(\d{1,4})\s*\z}

      attr_reader :number #: Integer
      attr_reader :count #: Integer

      #: (String?) -> Shard
      def self.read(text)
        return new(1, 1) unless text

        number, count = text.match(PATTERN)&.captures&.map(&:to_i)
        return new(number, count) if number && count && number.between?(1, count)

        raise InputError.new("--shard: `#{text}` is no share.", code: :bad_value, flag: "--shard",
          remedy: "Write K/N, as in 2/4, where K counts from 1 to N.")
      end

      #: (Integer, Integer) -> void
      def initialize(number, count)
        @number = number
        @count = count
      end

      #: () -> Enumerator[Integer, bot]
      def indexes = Enumerator.produce(number) { |index| index + count }

      # How many of the experiment's rounds belong to this shard.
      #
      #: (Integer) -> Integer
      def share(rounds)
        return (rounds - number) / count + 1 if rounds >= number

        raise InputError.new("Shard #{number}/#{count} starts after round #{rounds}, " \
          "which is the last.", code: :bad_value,
          remedy: "Raise --rounds, which counts those of all shards.")
      end
    end
  end
end
