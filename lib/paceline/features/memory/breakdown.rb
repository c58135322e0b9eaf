# frozen_string_literal: true

module Paceline
  module Memory
    # What an app's memory is made of at the end of a soak.
    class Breakdown
      # The parts that add up to the PSS.
      PARTS = {
        "live_objects_mb" => "live Ruby objects", "free_slots_mb" => "free slots",
        "jit_code_mb" => "JIT code", "malloc_and_rest_mb" => "malloc and the rest"
      }.freeze #: Hash[String, String]
      MORE = {
        "malloc_free_mb" => "of that, free within malloc", "private_mb" => "private pages",
        "shared_mb" => "shared pages, each once", "total_mb" => "total (PSS)"
      }.freeze #: Hash[String, String]

      # @rbs @reading: Reading
      # @rbs @pools: Array[Pool]

      #: (Reading, Array[Pool]) -> void
      def initialize(reading, pools)
        @reading = reading
        @pools = pools
      end

      #: () -> Run::Record::json
      def to_h = megabytes.merge("pools" => @pools.map(&:to_h))

      #: () -> Array[Table]
      def tables
        sizes = megabytes
        rows = PARTS.merge(MORE).filter_map do |key, label|
          [label, Cell::Number.new(sizes[key])] if sizes[key]
        end
        pools = @pools.map { |pool| pool_row(pool) }
        [
          Table.new(%w[memory MB], rows, title: "Where the memory is"),
          Table.new(["size pool", "live slots", "free slots", "free (MB)"], pools,
            title: "Ruby's heap")
        ]
      end

      private

      # Each worker counts shared pages as its own, and a string counts room that it has not
      # touched. So the figures are scaled down to the PSS.
      #
      #: () -> Hash[String, Float?]
      def megabytes
        total = @reading.pss
        known = {"live_objects_mb" => @reading.ruby,
                 "free_slots_mb" => [@reading.pages - @reading.slots, 0.0].max,
                 "jit_code_mb" => @reading.jit}
        scale = total / [@reading.sum(:resident, :others), known.values.sum(0.0), total, 1.0].max
        known = known.transform_values { |bytes| bytes * scale }
        rest = [total - known.values.sum, 0.0].max
        free = [(@reading.arena - @reading.malloc) * scale, rest].min if @reading.malloc_known?
        more = {
          "malloc_and_rest_mb" => rest, "malloc_free_mb" => free, "private_mb" => @reading.unshared,
          "shared_mb" => total - @reading.unshared, "total_mb" => total
        } #: Hash[String, Float?]
        known.merge(more).transform_values { |bytes| bytes && (bytes / Reading::MB).round(2).to_f }
      end

      #: (Pool) -> Table::row
      def pool_row(pool)
        ["#{pool.slot_size} bytes", Cell::Count.new(pool.live), Cell::Count.new(pool.free),
          Cell::Number.new(pool.slot_size * pool.free / Reading::MB)]
      end
    end
  end
end
