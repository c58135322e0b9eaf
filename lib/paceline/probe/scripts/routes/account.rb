# frozen_string_literal: true

module PacelineProbe
  # A record that can be signed in without a password.
  class Account
    STAFF = /admin|staff|operator|moderator|manager|super_?user|back_?office/i
    STAFF_FLAG = /\A(is_)?(super_?)?(admin|staff|moderator)\z/
    PERSON_COLUMN = /password|\A(email(_address)?|login|username|uid|provider)\z/
    ACTIVE = %w[active_for_authentication? active? is_active? logged?].freeze #: Array[String]
    INACTIVE = %w[banned? locked? suspended? must_change_password?].freeze #: Array[String]
    CANDIDATES = 100

    # Each costs a query for every association.
    COMPARED = 10

    class << self
      # One for each sign-in system that Session knows. Ordinary users come first: their model
      # is not named like staff, and has more records.
      #
      #: () -> Array[Account]
      def known
        found = (devise_models + generated_models).uniq.map { |model| choose(model) }.compact
        found.sort_by.with_index do |account, index|
          [(STAFF === account.model.name) ? 1 : 0, -account.model.count, index]
        end
      end

      # One for each of these models that holds people, or their sessions or tokens.
      #
      #: (Array[String]) -> Array[Account]
      def looked_up(names)
        names.map { |name| behind(name) }.compact
      end

      # Whether a controller belongs to one of the systems that Session knows.
      #
      #: (untyped) -> bool
      def controller?(handler)
        return false unless handler

        handler.ancestors.map(&:name).include?("DeviseController") ||
          (handler.name == "SessionsController" && generated_models.any?)
      end

      private

      #: (String) -> Account?
      def behind(name)
        model = Records.model(name)
        return unless model
        return choose(model, name) if people?(model)
        return unless /Session|Token|Key/ === name

        owners(model).select { |owner| people?(owner) }.each do |owner|
          link = owner.reflect_on_all_associations(:has_many).find { |one| one.klass == model }
          return choose(owner, name, ".#{link.name}.create!") if link
        end
        nil
      rescue
        nil
      end

      #: (untyped) -> bool
      def people?(model)
        model.column_names.grep(PERSON_COLUMN).any?
      end

      # An account that owns records sees fuller pages, and most traffic is not that of staff.
      #
      #: (untyped, ?String?, ?String) -> Account?
      def choose(model, lookup_model = nil, suffix = "")
        records = model.reorder(model.primary_key).limit(CANDIDATES).select { |one| active?(one) }
        accounts = records.map { |record| new(model, record, lookup_model, suffix) }
        preferred = accounts.partition { |account| !account.staff? }.flatten
        typical(preferred) || preferred.first
      rescue
        nil
      end

      # The first that owns a fair variety of records. A bot or a placeholder for deleted users
      # often comes first in the table, and owns a few records too.
      #
      #: (Array[Account]) -> Account?
      def typical(accounts)
        owners = accounts.lazy.select { |account| account.kinds_owned > 0 }.first(COMPARED)
        peers = owners.select { |account| account.staff? == owners.fetch(0).staff? }
        most = peers.map(&:kinds_owned).max.to_i
        peers.find { |account| account.kinds_owned * 2 > most }
      end

      #: (untyped) -> bool
      def active?(record)
        ACTIVE.all? { |test| !record.respond_to?(test) || record.public_send(test) } &&
          INACTIVE.none? { |test| record.respond_to?(test) && record.public_send(test) }
      end

      #: (untyped) -> Array[untyped]
      def owners(model)
        model.reflect_on_all_associations(:belongs_to).reject(&:polymorphic?).map(&:klass)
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

        session = Records.model("Session")
        session ? owners(session).select { |model| model.reflect_on_association(:sessions) } : []
      rescue
        []
      end
    end

    attr_reader :model #: untyped
    attr_reader :record #: untyped

    # @rbs @lookup_model: String?
    # @rbs @suffix: String
    # @rbs @kinds_owned: Integer?

    # `suffix` is Ruby that leads from the record to one of `lookup_model`.
    #
    #: (untyped, untyped, String?, String) -> void
    def initialize(model, record, lookup_model, suffix)
      @model = model
      @record = record
      @lookup_model = lookup_model
      @suffix = suffix
    end

    #: () -> bool
    def staff?
      flags = model.column_names.grep(STAFF_FLAG)
      STAFF === model.name || STAFF === record.attributes["role"].to_s ||
        flags.any? { |flag| record[flag] == true }
    end

    #: () -> Integer
    def kinds_owned
      links = model.reflect_on_all_associations(:has_many).map(&:name)
      @kinds_owned ||= links.grep_v(/session|token|email/).count { |name| any?(name) }
    end

    #: () -> Hash[String, untyped]
    def to_h
      finder = (model.first == record) ? "first" : "find(#{record.id.inspect})"
      {
        "code" => "#{model.name}.#{finder}", "staff" => staff?,
        "lookup_model" => @lookup_model, "lookup_code" => "user#{@suffix}"
      }
    end

    private

    #: (Symbol) -> bool
    def any?(association)
      record.public_send(association).exists?
    rescue
      false
    end
  end
end
