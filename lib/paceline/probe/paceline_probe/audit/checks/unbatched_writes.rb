# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Writes in a loop, each with a commit of its own.
    class UnbatchedWrites < Check
      register "unbatched_writes"

      FEWEST = 5

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        loops = commits(trace.steps).group_by do |steps|
          last = steps.fetch(-1).query
          [last.lines, last.database]
        end
        loops.values.select { |same| same.size >= FEWEST }.map do |same|
          lines = same.fetch(0).fetch(-1).query.lines
          write = same.fetch(0).find { |step| step.query.kind == "write" }
          gain_ms = same.drop(1).sum(0.0) { |steps| committing_ms(steps) }
          hit(lines, "commits", message(write, same.size), gain_ms)
        end
      end

      private

      #: (Step?, Integer) -> String
      def message(write, count)
        if write&.from?(:solid_cache)
          remedy = "Use `fetch_multi`, `write_multi` or `delete_multi`."
          if write.from?(:cache_block)
            remedy = "Render the partial with `collection:` and `cached: true`."
          end
          return "The cache is written #{count} times, one key at a time. #{remedy}"
        end

        "#{count} writes are committed one by one: #{write}. " \
          "Put one transaction round the loop. " \
          "Where no callback is needed, insert_all or update_all gains more."
      end

      # The steps of each transaction that wrote and was committed. A write outside a transaction
      # counts as one. A commit per batch is good practice, and is not reported.
      #
      #: (Array[Step]) -> Array[Array[Step]]
      def commits(steps)
        open = {} #: Hash[untyped, Array[Step]]
        done = [] #: Array[Array[Step]]
        steps.each do |step|
          connection = step.query.payload[:connection]
          case step.query.fingerprint
          when /\A(?:BEGIN|START TRANSACTION)/i then open[connection] = [step]
          when /\ACOMMIT/i then done << (open.delete(connection).to_a + [step])
          when /\AROLLBACK(?! TO)/i then open.delete(connection)
          else
            next unless step.query.kind == "write"

            open.key?(connection) ? open.fetch(connection) << step : done << [step]
          end
        end
        done.select! { |own| own.any? { |step| step.query.kind == "write" } }
        done.reject { |own| own.any? { |step| bulk?(step) } }
      end

      #: (Step) -> bool
      def bulk?(step)
        step.from?(:batches) || step.query.payload[:name].to_s.include?("Bulk")
      end

      # A write that commits by itself spends most of its time on that.
      #
      #: (Array[Step]) -> Float
      def committing_ms(steps)
        return steps.fetch(0).query.ms if steps.size == 1

        steps.select { |step| step.query.kind == "transaction" }.sum(0.0, &:ms)
      end
    end
  end
end
