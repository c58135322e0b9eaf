# frozen_string_literal: true

module Paceline
  module Memory
    # The GC variables that start a heap at the size that its statistics show. Each
    # Ruby silently ignores the names of other versions.
    module Variables
      LIMITS = {
        "RUBY_GC_MALLOC_LIMIT" => "malloc_increase_bytes_limit",
        "RUBY_GC_OLDMALLOC_LIMIT" => "oldmalloc_increase_bytes_limit"
      }.freeze #: Hash[String, String]

      # In Ruby 3.2: a page, and one slot of each of the five pools.
      PAGE_BYTES = 65_536
      ROW_BYTES = 40 + 80 + 160 + 320 + 640

      class << self
        # Takes GC.stat and GC.stat_heap, with symbols or strings as keys. A variable
        # whose figure is missing is left out, and so is a zero, which Ruby would drop.
        #
        #: (String, Hash[untyped, untyped], ?Hash[untyped, untyped]?) -> Hash[String, String]
        def for(ruby_version, gc_stat, stat_heap = nil)
          stat = gc_stat.transform_keys(&:to_s)
          pools = stat_heap.to_h.transform_values { |pool| pool.transform_keys(&:to_s) }
          limits = LIMITS.transform_values { |key| stat[key] }
          sizes = slots(ruby_version[/\d+\.\d+/].to_f, stat, pools).merge(limits)
          sizes.select { |_, size| size.to_i.positive? }.transform_values(&:to_s)
        end

        private

        # Ruby 3.2 gives every pool the one count, so the live slots would make a heap
        # many times too large. Without figures by pool, the smallest slots are the safe guess.
        #
        #: (Float, Hash[String, Integer], Hash[Integer, Hash[String, Integer]])
        #    -> Hash[String, Integer?]
        def slots(version, stat, pools)
          return {"RUBY_GC_HEAP_INIT_SLOTS" => stat["heap_live_slots"]} if version < 3.2
          if version < 3.3
            bytes = stat["heap_allocated_pages"].to_i * PAGE_BYTES
            return {"RUBY_GC_HEAP_INIT_SLOTS" => bytes / ROW_BYTES}
          end
          return {} if version > 4.0
          return {"RUBY_GC_HEAP_0_INIT_SLOTS" => stat["heap_live_slots"]} if pools.empty?

          pools.to_h { |index, pool| ["RUBY_GC_HEAP_#{index}_INIT_SLOTS", pool["heap_eden_slots"]] }
        end
      end
    end
  end
end
