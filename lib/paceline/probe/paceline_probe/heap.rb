# frozen_string_literal: true

require "objspace"
require_relative "malloc"

module PacelineProbe
  # What this process holds after a full collection, in bytes.
  module Heap
    PAGE_BYTES = GC::INTERNAL_CONSTANTS[:HEAP_PAGE_SIZE] || 16_384 #: Integer

    # About what a thread or a fiber touches of its stacks.
    STACK = 16_384

    # @rbs self.@allocator: String?

    class << self
      #: () -> Hash[String, untyped]
      def reading
        @allocator ||= Observation.facts["allocator"]
        empty_sqlite_caches
        GC.start
        by_pool = pools
        malloc, arena = Malloc.bytes(@allocator.to_s)
        {
          "pid" => Process.pid, "ruby" => objects, "pools" => by_pool, "malloc" => malloc,
          "arena" => arena,
          "slots" => by_pool.map { |pool| pool["live"] * pool["slot_size"] }.reduce(0, :+),
          "pages" => GC.stat(:heap_allocated_pages) * PAGE_BYTES, "jit" => jit,
          "store" => stores
        }
      end

      private

      # SQLite's page cache grows with the data for a long time, and would pass for a leak in C.
      #
      #: () -> void
      def empty_sqlite_caches
        open_databases = instances("SQLite3::Database").reject(&:closed?)
        open_databases.each { |database| database.execute("PRAGMA shrink_memory") }
      rescue
        nil
      end

      # Ruby counts the whole megabyte of each stack. That would hide all else, as a
      # server's threads come and go.
      #
      #: () -> Integer
      def objects
        stacks = instances("Thread") + instances("Fiber")
        stacks.reduce(ObjectSpace.memsize_of_all) do |sum, one|
          sum - [ObjectSpace.memsize_of(one) - STACK, 0].max
        end
      end

      # Ruby 3.2 has no count of live slots by pool. There, each pool is assumed to be
      # as full as the whole heap.
      #
      #: () -> Array[Hash[String, untyped]]
      def pools
        stat = GC.stat
        live = stat[:heap_live_slots]
        unless GC.respond_to?(:stat_heap)
          return [{"slot_size" => 40, "live" => live, "free" => stat[:heap_free_slots]}]
        end

        all = GC.stat_heap #: untyped
        all.values.map do |pool|
          slots = pool[:heap_eden_slots]
          freed = pool[:total_freed_objects]
          estimate = slots * live / stat[:heap_available_slots]
          used = freed ? pool[:total_allocated_objects] - freed : estimate
          {"slot_size" => pool[:slot_size], "live" => used, "free" => [slots - used, 0].max}
        end
      end

      #: () -> Integer
      def jit
        return Jit.code_size.to_i unless Jit.running == "yjit"

        stats = RubyVM.const_get(:YJIT).runtime_stats.to_h
        stats[:code_region_size] || stats[:inline_code_size].to_i + stats[:outlined_code_size].to_i
      end

      # Rails' memory store fills in a straight line, but it knows its limit.
      #
      #: () -> Integer
      def stores
        stores = instances("ActiveSupport::Cache::MemoryStore")
        stores.map { |store| store.instance_variable_get(:@cache_size).to_i }.reduce(0, :+)
      end

      # Empty if the app has not loaded the class. It starts no autoload.
      #
      #: (String) -> Array[untyped]
      def instances(name)
        owner = Object #: untyped
        name.split("::").each do |part|
          return [] if !owner.const_defined?(part, false) || owner.autoload?(part)

          owner = owner.const_get(part)
        end
        ObjectSpace.each_object(owner).to_a
      end
    end

    Worker::QUESTIONS["heap"] = ->(*) { reading }
  end
end
