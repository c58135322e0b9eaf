# frozen_string_literal: true

module Paceline
  module Memory
    # GC.stat as text, from any Ruby since 2.2 and in any of their hash syntaxes. It is never evaluated.
    class Dump
      # A number at the very end may have been cut short.
      PAIR = /\b([a-z_]+)"?\s*(?:=>|:)\s*(\d+)(?=\s*[,}\n])/
      POOL = /\{[^{}]*\}/
      NEEDED = ["heap_live_slots", *Variables::LIMITS.values].freeze #: Array[String]

      # By a key of GC.stat, newest first: the Ruby that brought it.
      NOVELTIES = {"heap_allocatable_bytes" => "4.1", "heap_empty_pages" => "3.4", "marking_time" => "3.3"}.freeze #: Hash[String, String]

      # @rbs @text: String
      # @rbs @stat: Hash[String, Integer]
      # @rbs @pools: Array[Hash[String, Integer]]

      # Of several dumps in one text, the last counts.
      #
      #: (String) -> void
      def initialize(text)
        @text = text.to_s.b
        pools = @text.scan(POOL).flatten.select { |hash| hash.include?("slot_size") }.map { |hash| pairs(hash) }
        @pools = pools.to_h { |pool| [pool["slot_size"].to_i, pool] }.sort_by(&:first).map(&:last)
        @stat = pairs(@text.gsub(POOL) { |hash| hash.include?("slot_size") ? "" : hash })
        check
      end

      # A dump that names no version gives it away by its keys. Those of 3.1 and 3.2
      # are the same, but a page of 3.1 always holds 408 or 409 slots.
      #
      #: () -> String
      def ruby_version
        named = @text.scan(/^# RUBY_VERSION (\d+\.\d+)/).flatten.last || NOVELTIES.find { |key, _| @stat.key?(key) }&.last
        per_page = @stat["heap_available_slots"].to_f / @stat["heap_allocated_pages"].to_f
        named || ((@stat.key?("time") && per_page.finite? && !(407..410).cover?(per_page)) ? "3.2" : "3.1")
      end

      #: () -> String
      def to_shell
        variables = Variables.for(ruby_version, @stat, @pools.each_with_index.to_h { |pool, index| [index, pool] })
        "#{variables.map { |name, value| "export #{name}=#{value}\n" }.join}\n"
      end

      private

      #: (String) -> Hash[String, Integer]
      def pairs(text) = text.scan(PAIR).to_h { |pair| [pair[0].to_s, pair[1].to_i] }

      #: () -> void
      def check
        missing = NEEDED.reject { |key| @stat[key].to_i.positive? }
        return if missing.empty?

        fault = @text.strip.empty? ? "is empty" : "has no #{missing.join(", ")}, so it is no GC.stat of Ruby 2.2 or later"
        raise InputError, "The dump #{fault}. Write one with EnvMem.dump_to_file, in the warmed app."
      end
    end
  end
end
