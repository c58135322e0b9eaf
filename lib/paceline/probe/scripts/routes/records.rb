# frozen_string_literal: true

module PacelineProbe
  # Fills a route's parameters from the app's records.
  class Records
    # @rbs @account: untyped
    # @rbs @limit: Integer
    # @rbs @samples: Hash[untyped, Array[untyped]]

    #: (untyped) -> untyped
    def self.model(name)
      found = name.safe_constantize
      return unless defined?(ActiveRecord::Base) && found.respond_to?(:superclass)

      found if found < ActiveRecord::Base && found.table_exists?
    end

    #: (untyped, Integer) -> void
    def initialize(account, limit)
      @account = account
      @limit = limit
      @samples = {}
    end

    # One list of values for each record of the last parameter's model. The app's
    # own code runs here, and what it raises only costs the route its values.
    #
    #: (String, String) -> Array[Array[String]]
    def rows(spec, controller)
      names = spec.scan(/[:*](\w+)/).flatten
      sources = names.map { |name| source(name, spec, (controller if name == names.last)) }
      return [] if sources.empty? || !sources.all?

      rows = sample(sources.last.first).map do |record|
        sources.map { |model, reader| relative(record, model).try(reader).to_s }
      end
      rows.reject { |row| row.any?(&:empty?) }.uniq
    rescue StandardError, ScriptError
      []
    end

    private

    # The model that a parameter names, and the method that gives its value.
    #
    #: (String, String, untyped) -> untyped
    def source(name, spec, controller)
      owner, _, column = name.rpartition("_")
      named = guess([owner]) unless owner.empty?
      return [named, reader(named, column)] if named && reader(named, column)

      collection = guess([spec[%r{(\w+)/[:*]#{name}\b}, 1]].compact)
      model = collection || guess([controller].compact)
      return [model, reader(model, name)] if model && reader(model, name)

      # Neither /~:user nor /users/:handle names a column.
      meant = guess([name] - ["page"])
      meant ||= collection if collection && custom_param?(collection)
      [meant, "to_param"] if meant
    end

    #: (untyped, String) -> String?
    def reader(model, name)
      return "to_param" if name == "id"
      return name if model.column_names.include?(name)

      "to_param" if name == "slug"
    end

    #: (untyped) -> bool
    def custom_param?(model)
      model.instance_method(:to_param).owner == model
    end

    #: (Array[untyped]) -> untyped
    def guess(words)
      names = words.flat_map { |word| [word.classify, word.classify.demodulize] }
      names.map { |name| Records.model(name) }.compact.first
    end

    # A nested route needs the record's own parent.
    #
    #: (untyped, untyped) -> untyped
    def relative(record, model)
      return record if record.is_a?(model)

      name = model.model_name.element
      record.respond_to?(name) ? record.public_send(name) : sample(model).first
    end

    # The account's own records come first, as it may see no others.
    #
    #: (untyped) -> Array[untyped]
    def sample(model)
      @samples[model] ||= begin
        all = model.reorder(model.primary_key).limit(@limit)
        links = model.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?)
        link = @account && links.find { |one| @account.is_a?(one.klass) }
        owned = link && {link.foreign_key.to_s => @account.id} #: untyped
        own = all.where(owned).first(3) if owned
        (own.to_a + all.to_a).uniq
      end
    end
  end
end
