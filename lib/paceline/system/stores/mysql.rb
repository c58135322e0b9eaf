# frozen_string_literal: true

require "fileutils"

module Paceline
  module Stores
    # A MySQL or MariaDB server. It has no templates, so every copy is dumped and
    # restored. MySQL has no comments on databases, so the mark is an empty table's.
    class Mysql < Server
      MARK_TABLE = "paceline_mark"
      SYSTEM = %w[information_schema performance_schema mysql sys].freeze #: Array[String]

      PARTS = <<~SQL
        SELECT table_schema, table_name FROM information_schema.tables;
        SELECT routine_schema, routine_name FROM information_schema.routines;
      SQL

      # The drivers' names for the modes of TLS, and the relay's.
      TLS = {
        /disabled|\A0/i => "disable", /required|\A3/i => "require",
        /verify_ca|\A2/i => "verify-ca", /verify_identity|\A1/i => "verify-full"
      }.freeze #: Hash[Regexp, String]

      # @rbs @original: MysqlClient?
      # @rbs @others: Hash[String, Array[String]]?

      #: () -> Array[String]
      def hosts = [@config["host"] || @config["socket"]].compact

      #: () -> String
      def port = @config["port"] || "3306"

      #: (Config) -> Integer
      def bytes(config) = listed(original, "sum(data_length + index_length)", source(config).to_s).first.to_i

      #: (Config, String, String) -> void
      def duplicate(config, from, to)
        make(to) { create_like(to, client, from) }
        copy_from(client, from, to)
      end

      #: (String, bool) -> void
      def seal(place, read_only)
        analyze(place)
        super
      end

      # The client programs take the system's option files over their variables, so each copy has one of its own.
      #
      #: (Config, String) -> Hash[String, untyped]
      def plan(config, place)
        folder = File.join(@workspace.dir, "#{place}.options")
        unless File.exist?(folder)
          lines = connection.map { |key, value| MysqlClient.option(key.sub("username", "user"), value) }
          FileUtils.mkdir_p(folder)
          File.write("#{folder}/my.cnf", "[client]\n#{lines.join("\n")}\n[mysql]\ndatabase=#{place}\n")
        end
        super.merge("options" => folder)
      end

      private

      #: () -> MysqlClient
      def original = @original ||= MysqlClient.new(@config, @env, @workspace.dir)

      # For the server that the copies are on.
      #
      #: () -> MysqlClient
      def client = @own.then { |own| own.is_a?(OwnMysql) ? own.client : original }

      #: () -> OwnServer
      def own_server = OwnMysql.new(@config, @env, @workspace, original)

      #: () -> String
      def socket_name = "mysql.sock"

      # database.yml names the port or the socket, and the server answers on both.
      #
      #: () -> Hash[String, String]
      def reported_address
        return {} unless local?

        port, socket = original.run("SELECT @@port; SELECT @@socket;")
        {"port" => port.to_s, "socket" => socket.to_s}
      end

      # The client knows which way it went.
      #
      #: () -> Hash[String, untyped]
      def relay_settings
        status = original.run("status").join("\n")
        mode = TLS.find { |pattern, _| @config["ssl_mode"]&.match?(pattern) }&.last
        mode ||= ("verify-full" if @config["sslverify"] == "true") || (@config["sslca"] ? "require" : "prefer")
        files = %w[ca cert key].to_h { |name| [name, @config["ssl#{name}"] || @config["ssl_#{name}"]] }
        {"engine" => "mysql", "path" => status[/^UNIX socket:\s*(.+)/, 1], "host" => @config["host"],
         "port" => status[/^TCP port:\s*(\d+)/, 1], "others" => others,
         "tls" => files.merge("mode" => mode, "name" => @config["host"])}
      end

      #: () -> Config
      def relayed
        account = @config.values.slice("username", "password")
        Config.new("", "", account.merge("adapter" => "mysql2", "host" => "localhost", "socket" => socket))
      end

      #: (Config, String, Integer) -> Array[String]
      def clock(config, place, count)
        MysqlClient.new(config, @env, @workspace.dir).run("SELECT unix_timestamp(now(6));\n" * count, place)
      end

      #: () -> Integer?
      def find_process
        uptime, *paths = original.run("SHOW GLOBAL STATUS LIKE 'Uptime'; SELECT @@socket; SELECT @@datadir;")
        ServerProcess.mysql(uptime.to_s[/\d+/].to_i, paths.map { |path| path.chomp("/") })
      end

      #: () -> String
      def title = "MySQL"

      #: () -> String
      def grant = "GRANT ALL ON `paceline\\_%`.* TO #{@config["username"] || "NAME"}@localhost;"

      #: () -> Array[String]
      def databases = original.run("SHOW DATABASES;")

      # The user's databases, with their tables and routines.
      #
      #: () -> Hash[String, Array[String]]
      def others
        @others ||= begin
          parts = original.run(PARTS).map { |line| line.partition("\t") }.group_by(&:first)
          (databases - SYSTEM).grep_v(COPY).to_h { |name| [name, parts[name].to_a.map(&:last)] }
        end
      end

      #: () -> Array[String]
      def marked
        client.run(<<~SQL)
          SELECT table_schema FROM information_schema.tables
          WHERE table_name = '#{MARK_TABLE}' AND BINARY table_comment = BINARY concat('#{MARK}', table_schema);
        SQL
      end

      #: (String) -> Array[String]
      def tables(database) = listed(original, "table_name", database)

      #: (MysqlClient, String, String) -> Array[String]
      def listed(server, what, database)
        server.run(<<~SQL, database)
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
      def create_database(name, model) = create_like(name, original, (model if model && databases.include?(model)))

      #: (String, MysqlClient, String?) -> void
      def create_like(name, server, model)
        collation = server.run("SELECT @@collation_database;", model).first if model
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

      #: (String, String) -> void
      def copy(from, to) = copy_from(original, from, to)

      # Triggers come last, or they would fire for every row.
      #
      #: (MysqlClient, String, String) -> void
      def copy_from(server, from, to)
        flags = ["--ignore-table=#{from}.#{MARK_TABLE}"]
        schema = harmless(server.dump(from, *flags, "--no-data", "--skip-triggers", "--routines"))
        triggers = harmless(server.dump(from, *flags, "--no-data", "--no-create-info", "--triggers"))
        server.copy(from, client, to, flags + %w[--no-create-info --skip-triggers], before: schema, after: triggers)
        analyze(to)
      end

      # A dump may set the character set of the database that it came from, by name.
      #
      #: (String) -> String
      def harmless(dump)
        text = dump.b.gsub(/^ALTER DATABASE .*\n/n, "").gsub(/DEFINER=`[^`]*`(@`[^`]*`)?/n, "")
        reach = MysqlReach.new(prefix, others)
        raise Error, "One of its tables stands for a table on some server, which a copy would write to. Use data without it." if reach.linked?(text)

        other = reach.database_in(text)
        return text unless other

        raise Error, "One of its triggers, views, routines or foreign keys names the database `#{other}`, " \
          "so the copy would reach that database too. Take the database's name out of it."
      end

      # Statistics would otherwise come in the background, at another time for each variant.
      #
      #: (String) -> void
      def analyze(database)
        names = listed(client, "table_name", database).map { |name| "`#{name.gsub("`", "``")}`" }
        client.run("ANALYZE TABLE #{names.join(", ")};", database)
      end
    end
  end
end
