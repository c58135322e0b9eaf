# frozen_string_literal: true

module Paceline
  module Run
    # A share of an experiment's rounds: shard K of N has round K, and every Nth after it.
    class Shard
      attr_reader :number #: Integer
      attr_reader :count #: Integer

      #: (String?) -> Shard
      def self.read(text)
        return new(1, 1) unless text

        number, count = text.match(%r{\A\s*(\d{1,4})\s*/\s*(\d{1,4})\s*\z})&.captures&.map(&:to_i)
        return new(number, count) if number && count && number.between?(1, count)

        raise InputError, "--shard: `#{text}` is no share. Write K/N, as in 2/4, where K counts from 1 to N."
      end

      # Where a run's rounds were measured: for each place its `host`, its `shard` and the numbers of its `rounds`.
      #
      #: (Folder) -> Array[Hash[String, untyped]]
      def self.list(run)
        known = run.head["shards"].to_a
        rest = run.rounds.map(&:number) - known.flat_map { |part| part.fetch("rounds") }
        own = {"host" => run.head["hostname"], "shard" => run.head.dig("invocation", "flags", "shard"), "rounds" => rest}
        (rest.any? || known.empty?) ? [*known, own] : known
      end

      #: (Integer, Integer) -> void
      def initialize(number, count)
        @number = number
        @count = count
      end

      #: () -> Enumerator[Integer, bot]
      def indexes = Enumerator.produce(number) { |index| index + count }

      # How many of the first so many rounds it has.
      #
      #: (Integer) -> Integer
      def share(rounds)
        return (rounds - number) / count + 1 if rounds >= number

        raise InputError, "Shard #{number}/#{count} starts after round #{rounds}, which is the last. " \
          "Raise --rounds, which counts those of all shards."
      end
    end
  end
end
