# frozen_string_literal: true

module PacelineProbe
  # Fills a request's trace with what Active Record does.
  module Audit
    Hooks.on("ActiveRecord::ConnectionAdapters::AbstractAdapter") do
      Query.watch { |query| Trace.current&.add(query) }
      ActiveSupport::Notifications.subscribe("instantiation.active_record") do |event|
        call = Trace.current&.open_call
        call.building_ms += Float(event.duration) if call
      end
    end

    associations = "ActiveRecord::Associations::Association"
    around(associations, :find_target) do |trace, association, _, proceed|
      trace.call do |call|
        call.association = association
        call.whole = true
        proceed.call
      end
    end

    finders = [:calculate, :pluck, :exists?, :find_by, :first, :take, :last]
    around("ActiveRecord::Relation", *finders) do |trace, relation, _, proceed|
      trace.call do |call|
        call.association ||= relation.proxy_association if relation.respond_to?(:proxy_association)
        proceed.call
      end
    end

    around("ActiveRecord::Relation", :exec_queries) do |trace, relation, _, proceed|
      trace.call do |call|
        call.association ||= relation.proxy_association if relation.respond_to?(:proxy_association)
        call.records = proceed.call
      end
    end

    around("ActiveRecord::Querying", :find_by_sql) do |trace, _, _, proceed|
      trace.call { |call| call.records = proceed.call }
    end

    around("ActiveRecord::Core::ClassMethods", :find, :find_by) do |trace, _, _, proceed|
      trace.call { proceed.call }
    end

    transaction = "ActiveRecord::ConnectionAdapters::RealTransaction"
    around(transaction, :materialize!, :commit) do |trace, _, _, proceed|
      trace.call { proceed.call }
    end
  end
end
