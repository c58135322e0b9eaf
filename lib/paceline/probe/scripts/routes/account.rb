# frozen_string_literal: true

module PacelineProbe
  # Finds the records that Session can sign in: one for each of the app's sign-in systems.
  module Account
    STAFF = /admin|staff|operator|moderator|manager|super_?user|back_?office/i

    class << self
      # Ordinary users come first: their model is not named like staff, and has more records.
      #
      #: () -> Array[untyped]
      def all
        models = (devise_models + generated_models).uniq
        found = models.map { |model| first_active(model) }.compact
        found.sort_by.with_index do |record, index|
          [staff?(record) ? 1 : 0, -record.class.base_class.count, index]
        end
      end

      #: (untyped) -> bool
      def staff?(record)
        STAFF === record.class.base_class.name
      end

      # Whether a controller belongs to one of those systems.
      #
      #: (untyped) -> bool
      def controller?(handler)
        return false unless handler

        handler.ancestors.map(&:name).include?("DeviseController") ||
          (handler.name == "SessionsController" && generated_models.any?)
      end

      # The Ruby that finds the record again.
      #
      #: (untyped) -> String
      def code(record)
        model = record.class.base_class
        (model.first == record) ? "#{model.name}.first" : "#{model.name}.find(#{record.id.inspect})"
      end

      private

      #: (untyped) -> untyped
      def first_active(model)
        model.order(model.primary_key).limit(100).detect do |record|
          !record.respond_to?(:active_for_authentication?) || record.active_for_authentication?
        end
      rescue
        nil
      end

      #: () -> Array[untyped]
      def devise_models
        defined?(Devise) ? Devise.mappings.values.map(&:to) : []
      end

      # Those of Rails' authentication generator.
      #
      #: () -> Array[untyped]
      def generated_models
        controllers = Dir.glob("app/controllers/**/*.rb")
        sign = "cookies.signed[:session_id]"
        return [] unless controllers.any? { |path| File.binread(path).include?(sign) }

        session = Records.model("Session") or return []
        links = session.reflect_on_all_associations(:belongs_to)
        owners = links.reject(&:polymorphic?).map(&:klass)
        owners.select { |model| model.reflect_on_association(:sessions) }
      rescue
        []
      end
    end
  end
end
