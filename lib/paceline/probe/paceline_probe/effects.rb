# frozen_string_literal: true

require_relative "query"

module PacelineProbe
  # What a request does besides answering: its writes with their values, its jobs and its mail.
  # Paceline compares the values in memory, and never stores them.
  module Effects
    # Each is a description without values, and the values.
    SEEN = [] #: Array[[String, Array[String]]]

    # The connections that are inside a transaction.
    OPEN = {} #: Hash[untyped, bool]
    OPEN.compare_by_identity

    HARMLESS = /\A(?:SET|SHOW|PRAGMA|EXPLAIN|SAVEPOINT|RELEASE)\b|\bsolid_cache_entries\b/i
    WRITING = /\b(?:INSERT INTO|UPDATE \S+ SET|DELETE FROM)\b/i
    TIME = /\A'?(\d{4})-(\d\d)-(\d\d)[ T](\d\d):(\d\d):(\d\d)/

    class << self
      #: () -> void
      def listen
        return unless Hooks.loaded("ActiveSupport::Notifications")

        Query.watch { |query| add_query(query) unless query.cached? }
        ActiveSupport::Notifications.subscribe(/\Aenqueue(_at|_all)?\.active_job\z/) do |event|
          Array(event.payload[:jobs] || event.payload[:job]).each { |job| add_job(job) }
        end
        ActiveSupport::Notifications.subscribe("deliver.action_mailer") do |event|
          add("a mail from #{event.payload[:mailer]}", event.payload.values_at(:to, :subject, :mail))
        end
      end

      # Jobs that go to Sidekiq without Active Job.
      #
      #: (Array[Hash[String, untyped]]) -> void
      def add_sidekiq(jobs)
        jobs.reject { |job| job["wrapped"] }.each do |job|
          add("the job #{job["class"]}", [job["queue"], *job["args"]])
        end
      end

      # What happened since the last question.
      #
      #: () -> Hash[String, untyped]
      def answer
        add("a transaction that stays open", []) if OPEN.any?
        {"effects" => SEEN.shift(SEEN.size)}
      end

      private

      # It makes no difference how writes are divided among transactions, if all are committed.
      #
      #: (Query) -> void
      def add_query(query)
        connection = query.payload[:connection]
        case query.fingerprint
        when /\A(?:BEGIN|START TRANSACTION)/i then OPEN[connection] = true
        when /\ACOMMIT/i then OPEN.delete(connection)
        when /\AROLLBACK/i
          OPEN.delete(connection) unless query.fingerprint =~ /\b(?:TO|AND CHAIN)\b/i
          add("ROLLBACK", [])
        when HARMLESS then nil
        else
          writes = query.kind != "read" || query.fingerprint =~ WRITING
          add(query.fingerprint, values(query)) if writes
        end
      end

      #: (untyped) -> void
      def add_job(job)
        arguments = job.serialize.values_at("queue_name", "arguments").flatten
        add("the job #{job.class.name}", arguments)
      end

      # Those in the statement's text, and then those that are bound to it.
      #
      #: (Query) -> Array[untyped]
      def values(query)
        sql, binds = query.identity
        found = [] #: Array[untyped]
        text = sql.to_s.dup.force_encoding("UTF-8").scrub("?")
        text.scan(query.mysql? ? Fingerprint::MYSQL : Fingerprint::STANDARD) do
          token = Regexp.last_match #: untyped
          found << token[0] unless token[:name] || token[:note]
        end
        found + Array(binds)
      end

      #: (String, Array[untyped]) -> void
      def add(what, values)
        SEEN << [what, values.flat_map { |value| texts(value) }]
      end

      # The time of a write differs between any two boots, but not how far it is from now.
      #
      #: (untyped) -> Array[String]
      def texts(value)
        value = value.getutc.strftime("%F %T.%N") if value.instance_of?(Time)
        text = value.is_a?(String) ? value.b : value.inspect.b
        parts = TIME.match(text)&.captures
        return [text, ""] unless parts

        numbers = parts.map(&:to_i) #: [Integer, Integer, Integer, Integer, Integer, Integer]
        year, month, day, hour, minute, second = numbers
        seconds = Time.utc(year, month, day, hour, minute, second) - Time.now
        [text, (seconds / 300).round.to_s]
      rescue ArgumentError
        [text.to_s, ""]
      end
    end

    Hooks.on("Sidekiq::Client") do |client|
      Hooks.before(client, :raw_push) { |arguments| Effects.add_sidekiq(arguments.first) }
    end

    Worker::AT_START << -> { listen }
    Worker::QUESTIONS["effects"] = ->(*) { answer }
  end
end
