# frozen_string_literal: true

module Paceline
  module Memory
    # What an app's memory is made of at the end of a soak.
    class Breakdown
      # The parts that add up to the PSS.
      PARTS = {
        "live_objects_mb" => "live Ruby objects", "free_slots_mb" => "free slots", "jit_code_mb" => "JIT code",
        "malloc_and_rest_mb" => "malloc and the rest"
      }.freeze #: Hash[String, String]
      MORE = {
        "malloc_free_mb" => "of that, free within malloc", "private_mb" => "private pages",
        "shared_mb" => "shared pages, each once", "total_mb" => "total (PSS)"
      }.freeze #: Hash[String, String]

      # @rbs @reading: Reading
      # @rbs @pools: Array[Hash[String, Integer]]

      #: (Reading, Array[Hash[String, Integer]]) -> void
      def initialize(reading, pools)
        @reading = reading
        @pools = pools
      end

      #: () -> Hash[String, untyped]
      def to_h = megabytes.merge("pools" => @pools)

      #: () -> Array[Table]
      def tables
        sizes = megabytes
        rows = PARTS.merge(MORE).filter_map do |key, label|
          [label, Cell::Number.new(sizes[key])] if sizes[key]
        end
        pools = @pools.map { |pool| pool_row(pool) }
        [
          Table.new(%w[memory MB], rows),
          Table.new(["size pool", "live slots", "free slots", "free (MB)"], pools)
        ]
      end

      private

      # Each worker counts the pages that it shares with the others as its own, and a
      # string counts room that it has not touched. So the figures are scaled down to the PSS.
      #
      #: () -> Hash[String, Float?]
      def megabytes
        total = @reading["pss"]
        known = {"live_objects_mb" => @reading["ruby"], "free_slots_mb" => [@reading["pages"] - @reading["slots"], 0.0].max,
                 "jit_code_mb" => @reading["jit"]}
        scale = total / [@reading["resident"] + @reading["others"], known.values.sum(0.0), total, 1.0].max
        known = known.transform_values { |bytes| bytes * scale }
        rest = [total - known.values.sum, 0.0].max
        free = ([(@reading["arena"] - @reading["malloc"]) * scale, rest].min if @reading.counted?)
        more = {"malloc_and_rest_mb" => rest, "malloc_free_mb" => free, "private_mb" => @reading["private"],
                "shared_mb" => total - @reading["private"], "total_mb" => total} #: Hash[String, Float?]
        known.merge(more).transform_values { |bytes| bytes && (bytes / Diagnosis::MB).round(2).to_f }
      end

      #: (Hash[String, Integer]) -> Table::row
      def pool_row(pool)
        size, free = [pool.fetch("slot_size"), pool.fetch("free")]
        ["#{size} bytes", Cell::Count.new(pool.fetch("live")), Cell::Count.new(free),
          Cell::Number.new(size * free / Diagnosis::MB)]
      end
    end
  end
end
