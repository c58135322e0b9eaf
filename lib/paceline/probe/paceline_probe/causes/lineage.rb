# frozen_string_literal: true

module PacelineProbe
  module Audit
    # Follows the associations of fetched records, to find those that were loaded one by one.
    class Lineage
      DEEPEST = 4

      # @rbs @lazy: Hash[untyped, Step]
      # @rbs @claimed: Hash[untyped, bool]

      #: (Array[Step]) -> void
      def initialize(steps)
        @lazy = {}
        @claimed = {}
        [@lazy, @claimed].each(&:compare_by_identity)
        steps.each { |step| @lazy[step.call.association] ||= step if step.call.whole }
      end

      # True if an earlier fetch leads to these records.
      #
      #: (Array[untyped]) -> bool
      def claimed?(records)
        records.all? { |record| @claimed.key?(record) }
      end

      # What a preload would have to name. `model` is nil behind a polymorphic association.
      #
      #: (untyped, Array[untyped], ?Array[String]) -> Array[Hash[String, untyped]]
      def needs(model, records, path = [])
        return [] if records.size < 2 || path.size >= DEEPEST

        records.each { |record| @claimed[record] = true }
        loaded(records).flat_map do |name, associations|
          reflection = associations.fetch(0).reflection
          next [] if (model && !model.reflect_on_association(name)) || !preloadable?(reflection)

          own = [*path, name.to_s]
          targets = associations.flat_map { |one| [one.target].flatten(1) }.compact
          targets = targets.uniq(&:object_id).reject { |record| @claimed.key?(record) }
          below = needs(reflection.polymorphic? ? nil : reflection.klass, targets, own)
          one_by_one(associations, own) + below
        end
      end

      private

      # By name.
      #
      #: (Array[untyped]) -> Hash[Symbol, Array[untyped]]
      def loaded(records)
        all = records.flat_map { |record| record.instance_variable_get(:@association_cache).values }
        all.select(&:loaded?).group_by { |association| association.reflection.name }
      end

      #: (Array[untyped], Array[String]) -> Array[Hash[String, untyped]]
      def one_by_one(associations, path)
        steps = associations.map { |association| @lazy[association] }.compact
        return [] if steps.size < 2

        subject = Loop.new(steps).association
        places = steps.map { |step| step.query.lines.first.to_a.join(":") }.uniq
        places.map { |place| {"path" => path, "subject" => subject, "place" => place} }
      end

      # One query for all records cannot depend on each, or have a limit for each.
      #
      #: (untyped) -> bool
      def preloadable?(reflection)
        reflection.chain.select(&:scope).all? do |link|
          next false if link.scope.arity != 0 || link.polymorphic?

          scope = link.klass.unscoped.instance_exec(&link.scope) || link.klass.unscoped
          !scope.limit_value && !scope.offset_value && scope.group_values.empty?
        end
      rescue NoMethodError
        false
      end
    end
  end
end
