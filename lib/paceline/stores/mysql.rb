# frozen_string_literal: true

require_relative "../probe/paceline_probe/sql_reach"

module Paceline
  module Stores
    # A MySQL or MariaDB server. It has no templates, so every copy is dumped and
    # restored. MySQL has no comments on databases, so the mark is an empty table's.
    class Mysql < Server
      MARK_TABLE = "paceline_mark"
      SYSTEM = %w[information_schema performance_schema mysql sys].freeze #: Array[String]

      # @rbs @client: MysqlClient?
      # @rbs @others: Array[String]?
      # @rbs @socket: String?

      #: () -> Array[String]
      def hosts = [@config["host"] || @config["socket"]].compact

      #: () -> String
      def port = @config["port"] || "3306"

      #: (Config) -> Integer
      def bytes(config) = listed("sum(data_length + index_length)", source(config).to_s).first.to_i

      #: (Config, String, String) -> void
      def duplicate(config, from, to)
        make(to) { create_database(to, from) }
        copy(from, to)
      end

      #: (String, bool) -> void
      def seal(place, read_only) = analyze(place)

      # A connection to one database can reach all others, so the probe watches for their names.
      # Each driver has a default socket of its own, so all are told the one that the client found.
      #
      #: (Config, String) -> Hash[String, untyped]
      def plan(config, place) = super(hosts.empty? ? config.with("socket" => socket) : config, place).merge("others" => others)

      private

      #: () -> MysqlClient
      def client = @client ||= MysqlClient.new(@config, @env, @workspace.dir)

      #: () -> String?
      def socket = @socket ||= client.run("SELECT @@socket;").first

      #: () -> String
      def title = "MySQL"

      #: () -> String
      def grant = "GRANT ALL ON `paceline\\_%`.* TO #{@config["username"] || "NAME"}@localhost;"

      #: () -> Array[String]
      def databases = client.run("SHOW DATABASES;")

      #: () -> Array[String]
      def others = @others ||= (databases - SYSTEM).grep_v(COPY)

      #: () -> Array[String]
      def marked
        client.run(<<~SQL)
          SELECT table_schema FROM information_schema.tables
          WHERE table_name = '#{MARK_TABLE}' AND BINARY table_comment = BINARY concat('#{MARK}', table_schema);
        SQL
      end

      #: (String) -> Array[String]
      def tables(database) = listed("table_name", database)

      #: (String, String) -> Array[String]
      def listed(what, database)
        client.run(<<~SQL, database)
          SELECT #{what} FROM information_schema.tables WHERE table_schema = database() AND table_type <> 'VIEW';
        SQL
      end

      #: () -> String?
      def data_folder = client.run("SELECT @@datadir;").first

      # This query's own connection is about to be free again.
      #
      #: () -> Integer
      def free_connections
        limit, own_limit, own, all = client.run(<<~SQL).map { |line| line[/-?\d+\z/].to_i }
          SELECT @@max_connections;
          SELECT @@max_user_connections;
          SELECT count(*) FROM information_schema.processlist WHERE user = substring_index(user(), '@', 1);
          SHOW GLOBAL STATUS LIKE 'Threads_connected';
        SQL
        [limit.to_i - all.to_i, (own_limit.to_i - own.to_i if own_limit&.positive?)].compact.min.to_i + 1
      end

      #: (String) -> IO
      def hold(name) = client.hold("SET SESSION wait_timeout = 2000000; SELECT get_lock('#{name}', 0);")

      #: (String) -> bool
      def held?(name) = client.run("SELECT is_free_lock('#{name}');") != ["1"]

      #: (String, String?) -> void
      def create_database(name, model)
        collation = client.run("SELECT @@collation_database;", model).first if model && databases.include?(model)
        client.run(<<~SQL)
          CREATE DATABASE #{name} #{collation&.match?(/\A\w+\z/) ? "COLLATE #{collation}" : "CHARACTER SET utf8mb4"};
          CREATE TABLE #{name}.#{MARK_TABLE} (id int PRIMARY KEY) COMMENT '#{MARK}#{name}';
        SQL
      end

      # An open transaction would hold the drop up. A connection may end before it is ended.
      #
      #: (String) -> void
      def drop_database(name)
        client.run("SELECT id FROM information_schema.processlist WHERE db = '#{name}';").each do |id|
          client.run("KILL #{id.to_i};")
        rescue Error
          next
        end
        client.run("SET SESSION lock_wait_timeout = 60; DROP DATABASE IF EXISTS #{name};")
      end

      # Triggers come last, or they would fire for every row.
      #
      #: (String, String) -> void
      def copy(from, to)
        flags = ["--ignore-table=#{from}.#{MARK_TABLE}"]
        schema = harmless(client.dump(from, *flags, "--no-data", "--skip-triggers", "--routines"))
        triggers = harmless(client.dump(from, *flags, "--no-data", "--no-create-info", "--triggers"))
        client.copy(from, to, flags + %w[--no-create-info --skip-triggers], before: schema, after: triggers)
        analyze(to)
      end

      # A dump may set the character set of the database that it came from, by name.
      #
      #: (String) -> String
      def harmless(dump)
        text = dump.b.gsub(/^ALTER DATABASE .*\n/n, "").gsub(/DEFINER=`[^`]*`(@`[^`]*`)?/n, "")
        other = PacelineProbe::SqlReach.new(others).find(text)
        return text unless other

        raise Error, "One of its triggers, views, routines or foreign keys names the database `#{other}`, " \
          "so the copy would reach that database too. Take the database's name out of it."
      end

      # Statistics would otherwise come in the background, at another time for each variant.
      #
      #: (String) -> void
      def analyze(database)
        client.run("ANALYZE TABLE #{tables(database).map { |name| "`#{name.gsub("`", "``")}`" }.join(", ")};", database)
      end
    end
  end
end
