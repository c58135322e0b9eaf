# frozen_string_literal: true

module Paceline
  module Memory
    # Reads GC.stat as text, from any Ruby since 2.2. The text is never evaluated.
    class Dump
      # A number at the very end may have been cut short.
      PAIR = /\b([a-z_]+)"?\s*(?:=>|:)\s*(\d+)(?=\s*[,}\n])/
      POOL = /\{[^{}]*\}/
      NEEDED = ["heap_live_slots", *Variables::LIMITS.values].freeze #: Array[String]

      # By a key of GC.stat, newest first: the Ruby that brought it.
      FIRST_VERSIONS = {
        "heap_allocatable_bytes" => "4.1", "heap_empty_pages" => "3.4", "marking_time" => "3.3"
      }.freeze #: Hash[String, String]

      # @rbs @text: String
      # @rbs @stat: Hash[String, Integer]
      # @rbs @pools: Array[Hash[String, Integer]]

      # Of several dumps in one text, the last counts.
      #
      #: (String) -> void
      def initialize(text)
        @text = text.to_s.b
        pools = @text.scan(POOL).flatten.grep(/slot_size/).map { |hash| pairs(hash) }
        by_size = pools.to_h { |pool| [pool["slot_size"].to_i, pool] }
        @pools = by_size.sort_by(&:first).map(&:last)
        @stat = pairs(@text.gsub(POOL) { |hash| hash.include?("slot_size") ? "" : hash })
        check
      end

      # If the dump names no version, its keys show it. Those of 3.1 and 3.2
      # are the same, but a page of 3.1 always holds 408 or 409 slots.
      #
      #: () -> String
      def ruby_version
        named = @text.scan(/^# RUBY_VERSION (\d+\.\d+)/).flatten.last
        named ||= FIRST_VERSIONS.find { |key, _| @stat.key?(key) }&.last
        return named if named

        per_page = @stat["heap_available_slots"].to_f / @stat["heap_allocated_pages"].to_f
        (@stat.key?("time") && per_page.finite? && !(407..410).cover?(per_page)) ? "3.2" : "3.1"
      end

      #: () -> String
      def to_shell
        pools = @pools.each_with_index.to_h { |pool, index| [index, pool] }
        variables = Variables.for(ruby_version, @stat, pools)
        "#{variables.map { |name, value| "export #{name}=#{value}\n" }.join}\n"
      end

      private

      #: (String) -> Hash[String, Integer]
      def pairs(text) = text.scan(PAIR).to_h { |pair| [pair[0].to_s, pair[1].to_i] }

      #: () -> void
      def check
        missing = NEEDED.reject { |key| @stat[key].to_i.positive? }
        return if missing.empty?

        fault = "has no #{missing.join(", ")}, so it is no GC.stat of Ruby 2.2 or later"
        fault = "is empty" if @text.strip.empty?
        raise InputError.new("The dump #{fault}.", code: :bad_file,
          remedy: "Write one with EnvMem.dump_to_file, in the warmed app.")
      end
    end
  end
end
