# frozen_string_literal: true

module Paceline
  module Tune
    # Derives GC variables from a warmed process's heap and the reasons for its collections.
    class Heap
      MB = 1 << 20

      # The bytes of malloc between two collections: from Ruby's default to the most that is tried.
      MALLOC = ((16 * MB)..(256 * MB))

      # A heap that grows in small steps, and keeps little room.
      LEAN = {
        "RUBY_GC_HEAP_GROWTH_FACTOR" => "1.1", "RUBY_GC_HEAP_FREE_SLOTS_MIN_RATIO" => "0.1",
        "RUBY_GC_HEAP_FREE_SLOTS_GOAL_RATIO" => "0.25",
        "RUBY_GC_MALLOC_LIMIT_MAX" => (16 * MB).to_s,
        "RUBY_GC_OLDMALLOC_LIMIT_MAX" => (32 * MB).to_s
      }.freeze #: Hash[String, String]

      # Ruby's own start for each pool.
      FEWEST_SLOTS = 10_000

      # A reason counts if it is behind this share of the collections.
      NOTABLE = 0.1

      # @rbs @figures: Run::Record::json
      # @rbs @collections: Array[Hash[Symbol, untyped]]

      #: (Run::Record::json, Array[Hash[Symbol, untyped]]) -> void
      def initialize(figures, profiles)
        @figures = figures
        @collections = profiles.flat_map { |profile| profile.fetch(:collections) }
      end

      # The version of the process's Ruby.
      #
      #: () -> String
      def ruby = @figures.fetch("ruby")

      #: () -> bool
      def collected? = @collections.any?

      # How many collections had each reason. A major one has two.
      #
      #: () -> Hash[String, Integer]
      def reasons
        all = @collections.flat_map { |one| one.values_at(:reason, :major_reason) }
        all.compact.map(&:to_s).tally
      end

      # The variables for a heap so many times as large.
      # If only malloc starts collections, more slots would only cost memory.
      #
      #: (Integer) -> Hash[String, String]
      def enlarged(times)
        sizes = Memory::Variables.for(ruby, stat(times), pools(times))
        sizes = sizes.reject { |name, _| name.end_with?("_SLOTS") } unless notable?("newobj")
        limits = sizes.select { |name, _| name.end_with?("_LIMIT") }
        ceilings = limits.to_h { |name, size| ["#{name}_MAX", (size.to_i * 2).to_s] }
        sizes.merge(ceilings, majors)
      end

      private

      #: (String) -> bool
      def notable?(reason) = reasons.fetch(reason, 0) >= [@collections.size * NOTABLE, 1].max

      # More is malloc'ed between rarer collections. That must not make each one a major collection.
      #
      #: (Integer) -> Hash[Symbol, Integer]
      def stat(times)
        seen = @figures.fetch("stat")
        limit = notable?("malloc") ? seen.fetch(:malloc_increase_bytes_limit) : MALLOC.begin
        malloc = (limit * times).clamp(MALLOC) / MB * MB
        {
          heap_live_slots: round(seen.fetch(:heap_available_slots) * times),
          heap_allocated_pages: seen.fetch(:heap_allocated_pages) * times,
          malloc_increase_bytes_limit: malloc,
          oldmalloc_increase_bytes_limit: malloc * (notable?("oldmalloc") ? 4 : 2)
        }
      end

      #: (Integer) -> Hash[Integer, Hash[Symbol, Integer]]?
      def pools(times)
        @figures["stat_heap"]&.transform_values do |pool|
          {heap_eden_slots: round(pool.fetch(:heap_eden_slots) * times)}
        end
      end

      #: (Integer) -> Integer
      def round(slots) = [slots.ceil(2 - slots.digits.size).to_i, FEWEST_SLOTS].max.to_i

      #: () -> Hash[String, String]
      def majors
        shady = notable?("shady") && Gem::Version.new(ruby) >= Gem::Version.new("3.3")
        {"RUBY_GC_HEAP_OLDOBJECT_LIMIT_FACTOR" => ("3" if notable?("oldgen")),
         "RUBY_GC_HEAP_REMEMBERED_WB_UNPROTECTED_OBJECTS_LIMIT_RATIO" => ("0.04" if shady)}.compact
      end
    end
  end
end
