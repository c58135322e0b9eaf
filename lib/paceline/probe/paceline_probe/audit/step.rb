# frozen_string_literal: true

module PacelineProbe
  module Audit
    # A query of a request, with the call that made it.
    class Step
      # Short names for the parts of Rails that several checks ask about, with their paths.
      ORIGINS = {
        batches: "/active_record/relation/batches",
        preloader: "/active_record/associations/preloader",
        validation: "/active_record/validations/uniqueness",
        dynamic_finder: "/active_record/dynamic_matchers",
        solid_cache: "/solid_cache/store/",
        cache_block: "/action_view/helpers/cache_helper"
      }.freeze #: Hash[Symbol, String]

      attr_reader :query #: Query
      attr_reader :call #: Call

      # @rbs @paths: String

      # A request may have thousands of steps. So a step drops the query's stack, and keeps only
      # its paths, in a string that equal steps share.
      #
      #: (Query, Call, AppCode) -> void
      def initialize(query, call, code)
        @query = query
        @call = call
        inside_gems = query.frames.take_while { |frame| !code.relative(frame.path) }
        @paths = -inside_gems.map(&:path).uniq.join("\n")
        query.frames.clear
        call.statements += 1
      end

      #: () -> Float
      def ms
        [call.ms / call.statements, query.ms].max
      end

      # Whether it ran inside one of these parts of a gem, below the app's innermost line.
      # Each is a key of `ORIGINS`, or a piece of a path.
      #
      #: (*(Symbol | String)) -> bool
      def from?(*origins)
        origins.any? do |origin|
          @paths.include?(origin.is_a?(Symbol) ? ORIGINS.fetch(origin) : origin)
        end
      end

      # True for a read that does not come from batching, preloading or a validation.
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

        text = query.fingerprint.delete('"`')
        text = text.sub(/\ASELECT (?:(?!\bFROM\b).){60,}? FROM /, "SELECT ... FROM ")
        (text.size > 160) ? "#{text[0, 157]}..." : text
      end
    end
  end
end
