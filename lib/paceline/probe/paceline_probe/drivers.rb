# frozen_string_literal: true

module PacelineProbe
  # Lets database drivers connect only to the variant's own copies.
  # They connect from C, so the network guard does not see them.
  module Drivers
    PLANS = SETTINGS["databases"].to_a + SETTINGS["sources"].to_a #: Array[Hash[String, untyped]]

    class << self
      # The plan of the copy with this name. The name is random, so no other server has it.
      #
      #: (String, untyped) -> Hash[String, untyped]
      def check(driver, database)
        find(database) || refuse(driver, database)
      end

      #: (untyped) -> Hash[String, untyped]?
      def find(database)
        PLANS.find { |plan| plan["settings"]["database"] == database.to_s }
      end

      #: (String, untyped) -> bot
      def refuse(driver, database)
        what = database.to_s.empty? ? "a server's default database" : "the database `#{database}`"
        PacelineProbe.report("database", "#{what} through #{driver}")
        raise Refused, "Paceline kept the app from reaching #{what} through #{driver}: " \
          "it is none of this variant's copies."
      end

      # The last name wins, in a URL, in `key=value` pairs or in options.
      # A service file would override PGDATABASE.
      #
      #: (Array[untyped]) -> untyped
      def pg_database(arguments)
        pairs = arguments.grep(Hash).flat_map(&:to_a)
        options = pairs.map { |key, value| [key.to_s, value] }.to_h #: Hash[String, untyped]
        texts = arguments.grep_v(Hash)
        return options["dbname"] || texts[4] if options["dbname"] || texts.size > 1

        text = texts.first.to_s
        named = text.scan(/(?:\A|[\s?&])dbname\s*=\s*'?([^\s'&]*)/).flatten.last
        named ||= text[%r{\Apostgres(?:ql)?://[^/?]*/([^?]+)}, 1]
        service = options["service"] || ENV["PGSERVICE"] || text.include?("service")
        named || (ENV["PGDATABASE"] unless service)
      end

      # A copy is behind a socket. But an app may take only the host and port from its URL,
      # or ask for TLS.
      #
      #: (Hash[String, untyped], Hash[String, untyped]) -> Hash[Symbol, untyped]
      def through_socket(options, plan)
        kept = options.reject { |key, _| key =~ /\A(host|hostname|port|path|sock|ssl\w*|tls\w*)\z/ }
        kept["socket"] = plan["settings"]["socket"]
        kept.map { |key, value| [key.to_sym, value] }.to_h
      end

      # `switches` are the methods that change the database.
      #
      #: (untyped, String, Array[Symbol]) -> void
      def guard_mysql(client, driver, switches)
        guard = Module.new #: untyped
        guard.send(:define_method, :initialize) do |given = {}|
          options = given.to_h.map { |key, value| [key.to_s, value] }.to_h
          plan = Drivers.check(driver, options["database"] || options["dbname"] || options["db"])
          Network.unguarded { super(Drivers.through_socket(options, plan)) } # steep:ignore
          query("SET SESSION TRANSACTION READ ONLY") if plan["shared"] # steep:ignore NoMethod
        end
        Hooks.patch(client, guard)
        Hooks.before(client, *switches) { |arguments| Drivers.check(driver, arguments[0]) }
      end
    end

    # Every way to connect passes through this method.
    Hooks.on("PG::Connection") do |connection|
      Hooks.before(connection.singleton_class, :parse_connect_args) do |arguments|
        Drivers.check("pg", Drivers.pg_database(arguments))
      end
    end

    Hooks.on("Mysql2::Client") { |client| Drivers.guard_mysql(client, "mysql2", [:select_db]) }
    Hooks.on("Trilogy") do |client|
      Drivers.guard_mysql(client, "trilogy", [:select_db, :change_db])
    end
    Hooks.on("TinyTds::Client") do |client|
      Hooks.before(client, :initialize) { Drivers.refuse("tiny_tds", nil) }
    end
  end
end
