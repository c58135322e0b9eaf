# frozen_string_literal: true

require "fileutils"

module Paceline
  module Stores
    # A MySQL or MariaDB server. It has no templates, so every copy is dumped and
    # restored. MySQL has no comments on databases, so the mark is an empty table's.
    class Mysql < Server
      MARK_TABLE = "paceline_mark"
      SYSTEM = %w[information_schema performance_schema mysql sys].freeze #: Array[String]

      TABLES_AND_ROUTINES = <<~SQL
        SELECT table_schema, table_name FROM information_schema.tables;
        SELECT routine_schema, routine_name FROM information_schema.routines;
      SQL

      # @rbs @others: Hash[String, Array[String]]?

      #: () -> Array[String]
      def hosts = [@config["host"] || @config["socket"]].compact

      #: () -> String
      def port = @config["port"] || "3306"

      #: (Config) -> Integer
      def bytes(config)
        from_tables(original, "sum(data_length + index_length)", config.database.to_s).first.to_i
      end

      #: (Config, String, String) -> void
      def duplicate(config, from, to)
        replace(to) { create_like(to, client, from) }
        copy_from(client, from, to)
      end

      #: (String, bool) -> void
      def seal(place, read_only)
        analyze(place)
        super
      end

      # For the client programs, the system's option files override variables. So each copy
      # gets an option file of its own. It names a socket, which has no certificate to verify.
      #
      #: (Config, String) -> Engines::plan
      def plan(config, place)
        folder = File.join(@workspace.dir, "#{place}.options")
        write_options(folder, place) unless File.exist?(folder)
        super.merge("options" => folder)
      end

      private

      #: (String, String) -> void
      def write_options(folder, database)
        lines = app_connection.map do |key, value|
          MysqlClient.option(key.sub("username", "user"), value)
        end
        FileUtils.mkdir_p(folder)
        File.write("#{folder}/my.cnf", <<~TEXT)
          [client]
          #{lines.join("\n")}
          loose-ssl-verify-server-cert=0
          [mysql]
          database=#{database}
        TEXT
      end

      #: () -> Client
      def original_client
        client = MysqlClient.new(@config, @env, @workspace.dir)
        client.check_tls
        client
      end

      #: () -> OwnServer
      def new_own_server = OwnMysql.new(@config, @env, @workspace, original)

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

      # The client's `status` says whether it used a socket or TCP.
      #
      #: () -> Relay::settings
      def relay_settings
        status = original.run("status").join("\n")
        address = {
          "path" => status[/^UNIX socket:\s*(.+)/, 1], "host" => @config["host"],
          "port" => status[/^TCP port:\s*(\d+)/, 1]
        }
        tls = MysqlTls.new(@config).relay_settings
        {"engine" => "mysql", "address" => address, "tls" => tls, "others" => others}
      end

      #: () -> Config
      def relay_config
        account = @config.values.slice("username", "password")
        Config.new("", "", account.merge("host" => "localhost", "socket" => socket.to_s))
      end

      #: () -> Client
      def relay_client = MysqlClient.new(relay_config, @env, @workspace.dir)

      #: () -> String
      def clock_query = "SELECT unix_timestamp(now(6));"

      #: () -> Integer?
      def find_process
        uptime, *paths = original.run(<<~SQL)
          SHOW GLOBAL STATUS LIKE 'Uptime';
          SELECT @@socket;
          SELECT @@datadir;
        SQL
        ServerProcess.mysql(uptime.to_s[/\d+/].to_i, paths.map { |path| path.chomp("/") })
      end

      #: () -> String
      def title = "MySQL"

      #: () -> String
      def grant
        account = "#{@config["username"] || "NAME"}@#{local? ? "localhost" : "'%'"}"
        "GRANT ALL ON `paceline\\_%`.* TO #{account};"
      end

      #: () -> Array[String]
      def databases = original.run("SHOW DATABASES;")

      # The user's databases, with their tables and routines.
      #
      #: () -> Hash[String, Array[String]]
      def others
        @others ||= begin
          rows = original.run(TABLES_AND_ROUTINES).map { |line| line.partition("\t") }
          parts = rows.group_by(&:first)
          (databases - SYSTEM).grep_v(COPY).to_h { |name| [name, parts[name].to_a.map(&:last)] }
        end
      end

      #: () -> Array[String]
      def marked
        client.run(<<~SQL)
          SELECT table_schema FROM information_schema.tables
          WHERE table_name = '#{MARK_TABLE}'
            AND BINARY table_comment = BINARY concat('#{MARK}', table_schema);
        SQL
      end

      #: (String) -> Array[String]
      def tables(database) = from_tables(original, "table_name", database)

      #: (Client, String, String) -> Array[String]
      def from_tables(server, column, database)
        server.run(<<~SQL, database)
          SELECT #{column} FROM information_schema.tables
          WHERE table_schema = database() AND table_type <> 'VIEW';
        SQL
      end

      #: () -> String?
      def data_folder = client.run("SELECT @@datadir;").first

      # This query's own connection is about to be free again.
      #
      #: () -> Integer
      def free_connections
        lines = client.run(<<~SQL)
          SELECT @@max_connections;
          SHOW GLOBAL STATUS LIKE 'Threads_connected';
          SELECT @@max_user_connections;
          SELECT count(*) FROM information_schema.processlist
          WHERE user = substring_index(user(), '@', 1);
        SQL
        limit, used, user_limit, user_used = lines.map { |line| line[/-?\d+\z/].to_i }
        free = [limit.to_i - used.to_i]
        free << user_limit.to_i - user_used.to_i if user_limit&.positive?
        free.min.to_i + 1
      end

      #: (String) -> IO
      def open_session(name)
        original.open_session("SET SESSION wait_timeout = 2000000; SELECT get_lock('#{name}', 0);")
      end

      #: (String) -> bool
      def session_open?(name) = original.run("SELECT is_free_lock('#{name}');") != ["1"]

      #: (String, String?) -> void
      def create_database(name, model)
        create_like(name, original, (model if databases.include?(model.to_s)))
      end

      #: (String, Client, String?) -> void
      def create_like(name, server, model)
        collation = server.run("SELECT @@collation_database;", model).first if model
        options = collation&.match?(/\A\w+\z/) ? "COLLATE #{collation}" : "CHARACTER SET utf8mb4"
        client.run(<<~SQL)
          CREATE DATABASE #{name} #{options};
          CREATE TABLE #{name}.#{MARK_TABLE} (id int PRIMARY KEY) COMMENT '#{MARK}#{name}';
        SQL
      end

      # An open transaction would block the drop. KILL fails if the connection has just closed.
      #
      #: (String) -> void
      def drop_database(name)
        ids = client.run("SELECT id FROM information_schema.processlist WHERE db = '#{name}';")
        ids.each do |id|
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
      #: (Client, String, String) -> void
      def copy_from(server, from, to)
        skip = "--ignore-table=#{from}.#{MARK_TABLE}"
        schema = sanitize(server.dump(from, skip, "--no-data", "--skip-triggers", "--routines"))
        triggers = sanitize(server.dump(from, skip, "--no-data", "--no-create-info", "--triggers"))
        client.restore(to) do |sql|
          sql.write(schema)
          server.dump_to(sql, from, skip, "--no-create-info", "--skip-triggers")
          sql.write(triggers)
        end
        analyze(to)
      end

      # Makes a schema's dump safe to restore, or fails. A dump may have an ALTER DATABASE
      # that names the original, to set its character set.
      #
      #: (String) -> String
      def sanitize(dump)
        text = dump.b.gsub(/^ALTER DATABASE .*\n/n, "").gsub(/DEFINER=`[^`]*`(@`[^`]*`)?/n, "")
        filter = MysqlFilter.new(prefix, others)
        if filter.linked?(text)
          raise Error.new("One of its tables stands for a table on some server, " \
            "which a copy would write to.", code: :unsupported, remedy: "Use data without it.")
        end

        other = filter.database_in(text)
        return text unless other

        raise Error.new("One of its triggers, views, routines or foreign keys names the database " \
          "`#{other}`, so the copy would reach that database too.", code: :unsupported,
          remedy: "Take the database's name out of it.")
      end

      # Statistics would otherwise come in the background, at another time for each variant.
      #
      #: (String) -> void
      def analyze(database)
        names = from_tables(client, "table_name", database)
        quoted = names.map { |name| "`#{name.gsub("`", "``")}`" }
        client.run("ANALYZE TABLE #{quoted.join(", ")};", database)
      end
    end
  end
end
