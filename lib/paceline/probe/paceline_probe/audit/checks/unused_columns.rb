# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Wide columns that are fetched and never read, and preloads that are never
    # used. One request that does use them clears them for all.
    class UnusedColumns < Check
      register "unused_columns"

      # A column is wide from this many bytes a record, and matters from that many in a query.
      WIDE = 256
      FEWEST_BYTES = 64 << 10
      FEWEST_OWNERS = 3

      RELATION = "ActiveRecord::Relation"
      READERS = {
        "ActiveRecord::Associations::SingularAssociation" => [:reader],
        "ActiveRecord::Associations::CollectionAssociation" => [:reader, :ids_reader]
      }.freeze #: Hash[String, Array[Symbol]]

      # A relation is often loaded far from the line that asked for its preloads.
      Audit.around(RELATION, :preload!, :includes!) do |trace, relation, names, proceed|
        line = trace.lines.first
        names = names.flatten.flat_map { |name| name.is_a?(Hash) ? name.keys : name }
        asked = names.map { |name| [name.to_s, line] }.to_h
        earlier = relation.instance_variable_get(:@paceline_asked).to_h
        relation.instance_variable_set(:@paceline_asked, asked.merge(earlier))
        proceed.call
      end

      Audit.around(RELATION, :preload_associations) do |trace, relation, arguments, proceed|
        before = trace.steps.size
        result, ms = trace.time { proceed.call }
        steps = trace.steps.drop(before)
        trace.notes(:preloads) << [relation, arguments.first, steps, ms] if steps.any?
        result
      end

      READERS.each do |owner, readers|
        Audit.around(owner, *readers) do |_, association, _, proceed|
          association.instance_variable_set(:@paceline_used, true)
          proceed.call
        end
      end

      # Saving a record forgets what was read of it.
      #
      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        return [] if trace.writes?

        columns = Records.of(trace).flat_map { |records| columns(records) }
        unused = trace.notes(:preloads).flat_map do |relation, owners, steps, ms|
          preloads(relation, owners, steps, ms)
        end
        columns + unused
      end

      private

      #: (Records) -> Array[Check::hit]
      def columns(records)
        return [] unless records.every_column? && records.step.own_read?
        return [] if records.all.size > UnbatchedLoad::BATCH

        model = records.model
        fewest_bytes = [WIDE * records.all.size, FEWEST_BYTES].max
        wide = model.column_names.select { |name| records.bytes(name) >= fewest_bytes }
        wide.map do |name|
          lines = records.step.query.lines
          next cleared(lines, "#{model}.#{name}") if records.read.include?(name)

          before, after = records.fetching_ms(model.column_names - [name])
          bytes = records.bytes(name)
          seen = "#{model}.#{name} is fetched for #{records.all.size} records " \
            "(#{(bytes / 1024).round} KB), and was not read"
          remedy = "If so, select it only then; if not, leave it out with select."
          found = suspicion(lines, "#{model}.#{name}", seen, remedy, after && before.to_f - after)
          found.merge("mb" => bytes / 1_048_576)
        end
      end

      #: (untyped, Array[untyped], Array[Step], Float) -> Array[Check::hit]
      def preloads(relation, owners, steps, ms)
        relation.instance_variable_get(:@paceline_asked).to_h.map do |name, line|
          cached = owners.select { |owner| owner.association_cached?(name.to_sym) }
          loaded = cached.map { |owner| owner.association(name.to_sym) }
          lines = [line, *steps.fetch(0).query.lines].compact.uniq
          subject = "#{relation.klass}##{name}"
          next cleared(lines, subject) if loaded.any? { |association| used?(association) }

          share = (loaded.size < FEWEST_OWNERS) ? 0.0 : share(loaded.fetch(0), steps)
          seen = "#{subject} is preloaded for #{loaded.size} records, and was not used"
          remedy = "If so, preload it only then; if not, drop it from the preload."
          suspicion(lines, subject, seen, remedy, ms * share) if share > 0
        end.compact
      end

      # An association that another goes through is used without being read itself.
      #
      #: (untyped) -> bool
      def used?(association)
        return true if association.instance_variable_get(:@paceline_used)

        association.owner.class.reflect_on_all_associations.any? do |other|
          other.options[:through] == association.reflection.name &&
            association.owner.association_cached?(other.name)
        end
      end

      # Its part of the time of a relation's preloads, by the queries on its table.
      #
      #: (untyped, Array[Step]) -> Float
      def share(association, steps)
        table = association.klass&.quoted_table_name
        return 0.0 unless table

        own = steps.select { |step| step.query.fingerprint.include?("FROM #{table}") }
        own.sum(0.0, &:ms) / steps.sum(0.0, &:ms)
      end
    end
  end
end
