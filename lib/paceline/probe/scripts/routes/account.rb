# frozen_string_literal: true

module PacelineProbe
  # Finds a record that Session can sign in.
  module Account
    class << self
      #: () -> untyped
      def find
        models.each do |model|
          found = model.order(model.primary_key).limit(100).detect do |record|
            !record.respond_to?(:active_for_authentication?) || record.active_for_authentication?
          end
          return found if found
        end
        nil
      rescue
        nil
      end

      # The Ruby that finds the record again.
      #
      #: (untyped) -> String
      def code(record)
        model = record.class.base_class
        (model.first == record) ? "#{model.name}.first" : "#{model.name}.find(#{record.id.inspect})"
      end

      private

      # Ordinary users come before administrators.
      #
      #: () -> Array[untyped]
      def models
        return Devise.mappings.values.map(&:to).partition { |model| model.name !~ /admin/i }.flatten if defined?(Devise)

        controllers = Dir.glob("app/controllers/**/*.rb")
        return [] unless controllers.any? { |path| File.binread(path).include?("cookies.signed[:session_id]") }

        session = Records.model("Session") or return []
        owners = session.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?).map(&:klass)
        owners.select { |model| model.reflect_on_association(:sessions) }
      end
    end
  end
end
