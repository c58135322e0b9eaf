# frozen_string_literal: true

require_relative "fingerprint"
require_relative "app_code"

module PacelineProbe
  # One statement that Active Record ran, or answered from its query cache. This
  # file needs nothing else of the probe, so an app's own tests use it too.
  class Query
    KINDS = {
      "read" => /\A[( ]*(?:SELECT|WITH)\b/i,
      "write" => /\A(?:INSERT|UPDATE|DELETE|REPLACE|MERGE)\b/i,
      "transaction" => /\A(?:BEGIN|START TRANSACTION|COMMIT|ROLLBACK|SAVEPOINT|RELEASE)\b/i
    }.freeze #: Hash[String, Regexp]

    # The payload of Rails' notification. It holds the values.
    attr_reader :payload #: Hash[Symbol, untyped]
    attr_reader :ms #: Float

    # The whole stack, and the app's own part of it. Both begin with the innermost.
    attr_reader :frames #: Array[Thread::Backtrace::Location]
    attr_reader :lines #: Array[[String, Integer]]

    # When the statement had ended and the watching began, in milliseconds.
    attr_reader :noticed_at #: Float

    # Tells shards, replicas and tenants' schemas apart. Compare it, and never store it.
    attr_reader :database #: Array[untyped]

    # @rbs @fingerprint: String?

    # Calls the block after each statement, on its thread, but not for those that
    # read the schema. Returns what `ActiveSupport::Notifications.unsubscribe` takes.
    #
    #: (?untyped) { (Query) -> void } -> untyped
    def self.watch(root = nil)
      known = nil #: AppCode?
      code = -> { known ||= AppCode.new(root) } #: ^() -> AppCode
      ActiveSupport::Notifications.subscribe("sql.active_record") do |event|
        next if event.payload[:name] == "SCHEMA"

        yield new(event.payload, event.duration, code.call)
      end
    end

    #: (Hash[Symbol, untyped], Float, AppCode) -> void
    def initialize(payload, ms, code)
      @noticed_at = Process.clock_gettime(Process::CLOCK_MONOTONIC, :float_millisecond)
      @payload = payload
      @ms = ms
      @frames = caller_locations.to_a
      @lines = code.lines(frames)
      connection = payload[:connection]
      @database = [connection&.pool, connection&.instance_variable_get(:@schema_search_path)]
    end

    #: () -> String
    def fingerprint
      @fingerprint ||= Fingerprint.of(payload[:sql].to_s, mysql?)
    end

    #: () -> String
    def kind
      KINDS.keys.find { |name| fingerprint =~ KINDS[name] } || "other"
    end

    #: () -> bool
    def cached?
      payload[:cached] ? true : false
    end

    # As Rails counts in its log: what reached the database, but for BEGIN and COMMIT.
    #
    #: () -> bool
    def counts?
      !cached? && kind != "transaction"
    end

    # The statement with its values, to tell whether two are identical. Never store it.
    #
    #: () -> Array[untyped]
    def identity
      values = payload[:type_casted_binds]
      [payload[:sql], values.respond_to?(:call) ? values.call : values]
    end

    #: () -> bool
    def mysql?
      (payload[:connection]&.adapter_name =~ /mysql|trilogy|maria/i) ? true : false
    end
  end
end
