# frozen_string_literal: true

require_relative "audit"
require_relative "causes/lineage"

module PacelineProbe
  module Audit
    # What a patch needs to know besides a finding: where records come from, and what could see
    # a commit. It takes a backtrace for each step of each relation, so a plain audit lacks it.
    class Causes < Check
      register "cause"

      # The line that calls a scope is as much a builder as the line in the scope.
      DEPTH = 2
      FRAMES = 60
      CALLBACKS = [:_commit_callbacks, :_before_commit_callbacks, :_rollback_callbacks].freeze
      MESSAGES = /\A(enqueue\w*\.active_job|deliver\.action_mailer)/
      TABLE = /\A(?:INSERT INTO|UPDATE|DELETE FROM) ["`]?(\w+)/i

      # By model: its scopes, and its other class methods.
      METHODS = {} #: Hash[untyped, Hash[String, Array[String]]]

      # One loading of records. `lines` built the relation.
      Fetch = Struct.new(
        :model, #: untyped
        :association, #: String?
        :lines, #: Check::lines
        :records #: Array[untyped]
      )

      class << self
        # Copies of a relation take its variables along.
        #
        #: (Trace, untyped) -> untyped
        def mark(trace, relation)
          trace.untimed do
            here = Audit.code.lines(caller_locations(1, FRAMES).to_a).first(DEPTH)
            relation.instance_variable_set(:@paceline_lines, (lines_of(relation) - here) + here)
          end
          relation
        end

        #: (untyped) -> Check::lines
        def lines_of(relation)
          marked = relation.instance_variable_defined?(:@paceline_lines)
          marked ? relation.instance_variable_get(:@paceline_lines) : []
        end

        # A fetch is noted before it runs, so that it comes before those of its preloads.
        #
        #: (Trace, untyped, untyped, ^() -> untyped) -> untyped
        def fetch(trace, relation, association, proceed)
          lines = lines_of(relation) | trace.lines.first(1)
          fetch = Fetch.new(relation.klass, association&.reflection&.name&.to_s, lines, [])
          trace.notes(:fetches) << fetch
          records = proceed.call
          fetch.records = Array(records).dup
          records
        end
      end

      Audit.around("ActiveRecord::SpawnMethods", :spawn) { |trace, _, _, go| mark(trace, go.call) }
      Audit.around("ActiveRecord::Scoping::Named::ClassMethods", :all) do |trace, _, _, proceed|
        mark(trace, proceed.call)
      end

      Audit.around("ActiveRecord::Relation", :exec_queries) do |trace, relation, _, proceed|
        association = relation.proxy_association if relation.respond_to?(:proxy_association)
        fetch(trace, relation, association, proceed)
      end

      collections = "ActiveRecord::Associations::CollectionAssociation"
      Audit.around(collections, :reader) do |trace, association, _, proceed|
        mark(trace, association)
        proceed.call
      end
      Audit.around(collections, :load_target) do |trace, association, _, proceed|
        association.loaded? ? proceed.call : fetch(trace, association, association, proceed)
      end

      Hooks.on("ActiveRecord::ConnectionAdapters::AbstractAdapter") do
        ActiveSupport::Notifications.subscribe(MESSAGES) do
          Trace.current&.notes(:messages)&.push(true)
        end
      end

      Audit.around("Sidekiq::Client", :raw_push) do |trace, _, _, proceed|
        trace.notes(:messages) << true
        proceed.call
      end

      #: (Trace) -> Array[Check::hit]
      def hits(trace)
        origins(trace) + writes(trace)
      end

      private

      #: (Trace) -> Array[Check::hit]
      def origins(trace)
        lineage = Lineage.new(trace.steps)
        trace.notes(:fetches).flat_map do |fetch|
          next [] if fetch.records.empty? || lineage.claimed?(fetch.records) || !fetch.model.name

          facts = {
            "model" => fetch.model.name, "association" => fetch.association,
            "lines" => fetch.lines, "needs" => lineage.needs(fetch.model, fetch.records)
          }
          [fact([], "origin", facts.merge(methods_of(fetch.model)))]
        end
      end

      #: (untyped) -> Hash[String, Array[String]]
      def methods_of(model)
        METHODS[model] ||= begin
          files = model.methods.map do |name|
            [name.to_s, model.singleton_class.instance_method(name).source_location&.first]
          end
          scopes = files.select { |_, file| file&.end_with?("/active_record/scoping/named.rb") }
          own = files.select { |_, file| Audit.code.relative(file) }
          {"scopes" => scopes.map(&:first).grep_v(/scope/), "class_methods" => own.map(&:first)}
        end
      end

      # For each line that writes: a model of its database, and what would notice a later commit.
      #
      #: (Trace) -> Array[Check::hit]
      def writes(trace)
        queries = trace.steps.map(&:query).select { |query| query.kind == "write" }
        queries.group_by { |query| query.lines.first(1) }.map do |lines, own|
          tables = own.map { |query| query.fingerprint[TABLE, 1] }.uniq
          models = tables.flat_map { |table| models_of(table) }
          facts = {
            "model" => models.first&.base_class&.name,
            "databases" => own.map(&:database).uniq.size,
            "callbacks" => models.select { |model| commit_callbacks?(model) }.map(&:name),
            "messages" => trace.notes(:messages).any?
          }
          fact(lines, "writes", facts)
        end
      end

      #: (String?) -> Array[untyped]
      def models_of(table)
        all = ActiveRecord::Base.descendants.select { |model| model.name && !model.abstract_class? }
        all.select { |model| model.table_name == table }
      end

      #: (untyped) -> bool
      def commit_callbacks?(model)
        CALLBACKS.any? { |name| model.respond_to?(name) && !model.send(name).empty? }
      end

      #: (Check::lines, String, Hash[String, untyped]) -> Check::hit
      def fact(lines, subject, facts)
        hit(lines, subject, "", nil).merge("facts" => facts)
      end
    end
  end
end
