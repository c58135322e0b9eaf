# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A query of a request, with the call that made it.
    class Step
      # The parts of Rails that a check has to tell apart, by their files.
      ORIGINS = {
        batches: "/active_record/relation/batches", preloader: "/active_record/associations/preloader",
        validation: "/active_record/validations/uniqueness", dynamic_finder: "/active_record/dynamic_matchers",
        solid_cache: "/solid_cache/store/", cache_block: "/action_view/helpers/cache_helper"
      }.freeze #: Hash[Symbol, String]

      attr_reader :query #: Query
      attr_reader :call #: Call

      # @rbs @origins: Array[Symbol]

      # The whole stack is let go, as a request may have thousands of steps.
      #
      #: (Query, Call, AppCode) -> void
      def initialize(query, call, code)
        @query = query
        @call = call
        paths = query.frames.take_while { |frame| !code.relative(frame.path) }.map(&:path).uniq.join("\n")
        @origins = ORIGINS.select { |_, path| paths.include?(path) }.keys
        query.frames.clear
        call.statements += 1
      end

      #: () -> Float
      def ms
        [call.ms / call.statements, query.ms].max
      end

      # Whether one of these parts of Rails made it, below the app's innermost line.
      #
      #: (*Symbol) -> bool
      def from?(*origins)
        origins.any? { |origin| @origins.include?(origin) }
      end

      # Whether it is a read that the app asked for by itself.
      #
      #: () -> bool
      def own_read?
        query.kind == "read" && !from?(:batches, :preloader, :validation)
      end

      # The statement for a message: short, and without values.
      #
      #: () -> String
      def to_s
        return "a #{query.kind} of the cache" if from?(:solid_cache)

        text = query.fingerprint.delete('"`').sub(/\ASELECT (?:(?!\bFROM\b).){60,}? FROM /, "SELECT ... FROM ")
        (text.size > 160) ? "#{text[0, 157]}..." : text
      end
    end
  end
end
