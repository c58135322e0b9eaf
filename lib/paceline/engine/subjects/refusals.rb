# frozen_string_literal: true

module Paceline
  module Subjects
    # Turns what the probe or the kernel blocked or changed in an app into errors and warnings.
    class Refusals
      # @rbs @events: Hash[String, Array[String]]

      #: (Hash[String, Array[String]]) -> void
      def initialize(events)
        @events = events
      end

      # Raises if the app was cut off from its data. Caches hide such errors, so this cannot wait
      # for a request to fail.
      #
      #: () -> void
      def check
        if (database = @events["database"]&.first)
          raise Error.new("The app tried to reach #{database}. " \
            "That is none of this variant's copies, so Paceline stopped it. " \
            "Paceline copies the databases of `rails_env` in database.yml, " \
            "or the one that `database:` in paceline.yml names; " \
            "an app without Rails finds that copy in DATABASE_URL.", code: :access_blocked)
        elsif (place = @events["original"]&.first)
          raise Error.new("The app, or a command of paceline.yml, tried to reach #{place}. " \
            "Your own databases are there, so Paceline did not let it connect.",
            code: :access_blocked,
            remedy: 'The copy is in DATABASE_URL, as in `psql "$DATABASE_URL"`.')
        elsif (place = @events["store"]&.first)
          raise Error.new("The app tried to reach a data store at #{place}, " \
            "so Paceline did not connect. Each variant gets a Redis or Memcached of its own if " \
            "redis-server or memcached is on the PATH, and the app has redis, " \
            "redis-client or dalli.", code: :access_blocked,
            remedy: "If the store's data is of no value and variants may share it, " \
              "add `allow_hosts: [\"#{place}\"]` to paceline.yml.")
        end
      end

      # A sentence for the message of a failure that a refusal may have caused.
      #
      #: () -> String
      def hint = refusals.map { |_, sentence| "#{sentence} " }.join

      #: () -> Array[[String, String]]
      def notes
        found = refusals
        @events["pool"]&.each do |sizes|
          found << ["pool_raised", "The database pool was raised from #{sizes}, " \
            "the number of threads. Do that in production too."]
        end
        found
      end

      private

      #: () -> Array[[String, String]]
      def refusals
        found = [] #: Array[[String, String]]
        if (places = listed("connection"))
          found << ["connections_refused", "The app's connections to #{places} were refused; " \
            "`allow_hosts:` lets them through."]
        end
        if (paths = listed("write"))
          found << ["writes_refused", "The app's writes to #{paths} were refused, " \
            "as that is outside its copy. Have it write below its own folder or TMPDIR, " \
            "or name a folder of no value in `allow_writes:`."]
        end
        found
      end

      #: (String) -> String?
      def listed(kind) = @events[kind]&.sort&.first(10)&.join(", ")
    end
  end
end
