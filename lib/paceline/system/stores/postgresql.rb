# frozen_string_literal: true

require "digest"

module Paceline
  module Stores
    # A PostgreSQL server. A database that someone is connected to cannot be a
    # template, so the original is dumped, and only copies are templates.
    class Postgresql < Server
      # The options of CREATE DATABASE that give the encoding and the collation of a row of
      # pg_database, which is `more` as JSON. They decide how fast text is sorted.
      LOCALE = <<~SQL
        format('ENCODING %L LC_COLLATE %L LC_CTYPE %L', pg_encoding_to_char(encoding), datcollate, datctype) ||
        CASE more->>'datlocprovider'
          WHEN 'c' THEN ' LOCALE_PROVIDER libc'
          WHEN 'i' THEN format(' LOCALE_PROVIDER icu ICU_LOCALE %L', coalesce(more->>'datlocale', more->>'daticulocale'))
          WHEN 'b' THEN format(' LOCALE_PROVIDER builtin BUILTIN_LOCALE %L', more->>'datlocale')
          ELSE '' END
      SQL

      # A foreign table in the copy would write to the database that it stands for.
      CUT_LINKS = <<~'SQL'
        SELECT format('DROP USER MAPPING FOR %s SERVER %I',
          CASE umuser WHEN 0 THEN 'PUBLIC' ELSE quote_ident(usename) END, srvname)
        FROM pg_user_mappings \gexec
      SQL

      # It changes with every write and every change of the schema. A standby does not count those.
      CHANGES = <<~SQL
        SELECT md5(pg_postmaster_start_time() || (SELECT concat(oid, stats_reset) FROM pg_database
            JOIN pg_stat_database ON datid = oid WHERE pg_database.datname = current_database()) ||
          string_agg(concat_ws(' ', relid, pg_relation_filenode(relid), n_tup_ins, n_tup_upd, n_tup_del), ',' ORDER BY relid))
        FROM pg_stat_all_tables JOIN pg_class ON pg_class.oid = relid
        WHERE NOT relisshared AND schemaname <> 'pg_toast' AND pg_class.relname NOT LIKE 'pg_statistic%'
        HAVING NOT pg_is_in_recovery() AND current_setting('track_counts') = 'on';
      SQL

      # @rbs @original: Psql?
      # @rbs @peer: Array[String]?
      # @rbs @version: Integer?

      # A service's host is in a file, so its name stands for it.
      #
      #: () -> Array[String]
      def hosts
        named = %w[host hostaddr service].filter_map { |key| @config[key] || @env["PG#{key.upcase}"] }
        named.flat_map { |list| list.split(",") }
      end

      #: () -> String
      def port = @config["port"] || @env["PGPORT"] || "5432"

      #: (Config) -> Integer
      def bytes(config) = original.run("SELECT pg_database_size(#{Psql.text(source(config).to_s)});").first.to_i

      #: (Config, String, String) -> void
      def duplicate(config, from, to) = make(to) { clone_database(from, to, source(config)) }

      # With fresh statistics and nothing left to vacuum, all variants get the same
      # plans, and the server stays quiet.
      #
      #: (String, bool) -> void
      def seal(place, read_only)
        psql.run("VACUUM (FREEZE, ANALYZE);", place)
        psql.run("ALTER DATABASE #{place} SET default_transaction_read_only = on;") if read_only
        super
      end

      # Imports through a template that stays for later runs, while the original does
      # not change. Without `keep`, any such template is dropped. Where it stays, if there is one.
      #
      #: (Config, String, keep: bool) -> String?
      def import_kept(config, place, keep:)
        name = kept_name(config) if keep
        found = marked.grep(KEPT).select { |other| other.start_with?(kept_prefix(config)) }
        (found - [name]).each { |stale| discard(stale) }
        if name && found.include?(name)
          duplicate(config, name, place)
        else
          import(config, place)
          clone_database(place, name, nil) if name && !names(psql).include?(name)
        end
        own ? "in #{own&.shelf}" : "on the server as #{name}" if name
      end

      # Whether a kept template is as the original is now.
      #
      #: (Config) -> bool
      def kept?(config) = marked.include?(kept_name(config).to_s)

      private

      #: () -> Psql
      def original = @original ||= Psql.new(@config, @env)

      #: () -> OwnPostgresql?
      def own = @own.then { |server| server if server.is_a?(OwnPostgresql) }

      # For the server that the copies are on.
      #
      #: () -> Psql
      def psql = own&.psql || original

      #: () -> OwnServer
      def own_server = OwnPostgresql.new(@config, @env, @workspace, original)

      #: (OwnServer) -> void
      def close_own(server)
        return if server.trouble || marked.grep(KEPT).empty?

        @made.each { |name| discard(name) }
        own&.shelve
      ensure
        super
      end

      #: () -> String
      def socket_name = ".s.PGSQL.#{OwnPostgresql::PORT}"

      # The host, the port and the user that libpq settles on, from wherever it reads them.
      #
      #: () -> Array[String]
      def peer = @peer ||= original.run("\\echo :HOST\n\\echo :PORT\n\\echo :USER\n")

      #: () -> Hash[String, String]
      def reported_address = {"host" => peer.fetch(0), "port" => peer.fetch(1)}

      #: (String) -> String?
      def option(key) = @config[key] || @env["PG#{key.upcase}"]

      #: () -> Hash[String, untyped]
      def relay_settings
        host, port, _ = peer
        path = "#{host.to_s.sub(/\A@/, "\0")}/.s.PGSQL.#{port}" if host&.start_with?("/", "@")
        mode = (option("sslmode") || "prefer").sub("allow", "prefer")
        tls = {"mode" => mode, "name" => host, "ca" => tls_file("sslrootcert", "root.crt"),
               "cert" => tls_file("sslcert", "postgresql.crt"), "key" => tls_file("sslkey", "postgresql.key")}
        tls["mode"] = "verify-ca" if mode == "require" && tls["ca"]
        tls["mode"] = "verify-full" if option("sslrootcert") == "system"
        {"engine" => "postgresql", "host" => option("hostaddr") || host, "port" => port, "path" => path, "tls" => tls}
      end

      #: (String, String) -> String?
      def tls_file(key, default)
        path = option(key) || "#{@env["HOME"]}/.postgresql/#{default}"
        File.expand_path(path) if File.file?(path)
      end

      #: () -> Config
      def relayed
        host, port, user = peer
        wanted = [host.to_s.sub(%r{\A/.*}, "localhost"), port.to_s, "postgres", user.to_s]
        password = option("password") || Pgpass.find(option("passfile") || "#{@env["HOME"]}/.pgpass", wanted)
        Config.new("", "", {"adapter" => "postgresql", "host" => File.dirname(socket.to_s),
                            "port" => OwnPostgresql::PORT, "username" => user, "password" => password})
      end

      #: (Config, String, Integer) -> Array[String]
      def clock(config, place, count)
        Psql.new(config, config.equal?(@config) ? @env : @env.except("PGHOSTADDR"))
          .run("SELECT extract(epoch FROM clock_timestamp());\n" * count, place)
      end

      #: () -> Integer?
      def find_process
        backend = original.run("SELECT pid FROM pg_stat_activity WHERE application_name = 'paceline_#{@token}';").first
        ServerProcess.postgresql(backend.to_i)
      end

      #: () -> String
      def title = "PostgreSQL"

      #: () -> String
      def grant = "ALTER ROLE #{@config["username"] || "NAME"} CREATEDB;"

      #: (Config) -> String
      def kept_prefix(config) = "paceline_kept_#{Digest::SHA256.hexdigest([config["username"], source(config)].inspect)[0, 12]}_"

      #: (Config) -> String?
      def kept_name(config) = original.read(CHANGES, source(config).to_s).first&.then { |sum| "#{kept_prefix(config)}#{sum[0, 12]}" }

      #: () -> Array[String]
      def databases = names(original)

      #: (Psql) -> Array[String]
      def names(client) = client.run("SELECT datname FROM pg_database;")

      #: () -> Array[String]
      def marked
        psql.run(<<~SQL)
          SELECT datname FROM pg_database
          WHERE shobj_description(oid, 'pg_database') = '#{MARK}' || datname AND pg_has_role(datdba, 'USAGE');
        SQL
      end

      #: (String) -> Array[String]
      def tables(database)
        original.read("SELECT tablename FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema');", database)
      end

      # The server tells only a superuser, but anyone can see what it was started with.
      #
      #: () -> String?
      def data_folder
        psql.run("SELECT setting FROM pg_settings WHERE name = 'data_directory';").first ||
          psql.run("SELECT pid FROM pg_stat_activity;").lazy.filter_map { |pid| started_in(pid) }.first
      end

      #: (String) -> String?
      def started_in(pid)
        parent = TextFile.peek("/proc/#{pid}/status")[/\AName:\s*postgres$.*^PPid:\s*(\d+)/m, 1] or return
        TextFile.peek("/proc/#{parent}/cmdline")[%r{\0-D\0?(/[^\0]*)}, 1]
      end

      # This query's own connection is about to be free again.
      #
      #: () -> Integer
      def free_connections
        psql.run(<<~SQL).first.to_i + 1
          SELECT least(
            current_setting('max_connections')::int - (SELECT count(*) FROM pg_stat_activity WHERE datid > 0 AND usesysid > 0) -
              CASE WHEN rolsuper THEN 0 ELSE current_setting('superuser_reserved_connections')::int END,
            CASE WHEN rolconnlimit >= 0 AND NOT rolsuper
              THEN rolconnlimit - (SELECT count(*) FROM pg_stat_activity WHERE usename = rolname) END
          ) FROM pg_roles WHERE rolname = #{own ? Psql.text(connection.fetch("username")) : "session_user"};
        SQL
      end

      #: (String) -> IO
      def hold(name) = psql.hold("SELECT set_config('application_name', '#{name}', false);")

      #: (String) -> bool
      def held?(name) = psql.run("SELECT 1 FROM pg_stat_activity WHERE application_name = '#{name}';").any?

      # The model is an original.
      #
      #: (String, String?) -> void
      def create_database(name, model)
        locale = original.run(<<~SQL).first
          SELECT #{LOCALE} FROM pg_database, to_jsonb(pg_database) AS more
          WHERE datname IN (#{Psql.text(model.to_s)}, 'template0') AND (datname <> 'template0' OR encoding = 6)
          ORDER BY datname = 'template0';
        SQL
        psql.run("CREATE DATABASE #{name} TEMPLATE template0 #{locale || "ENCODING UTF8"}#{owner};\n#{finishing(name, model)}")
      end

      #: () -> String?
      def owner = own&.then { |server| " OWNER #{server.owner}" }

      # Copying through the log would leave the writing for later, when variants are measured.
      #
      #: (String, String, String?) -> void
      def clone_database(from, to, model)
        version = @version ||= psql.run("SHOW server_version_num;").first.to_i
        strategy = " STRATEGY FILE_COPY" if version >= 150_000
        psql.run("CREATE DATABASE #{to} TEMPLATE #{from}#{owner}#{strategy};\n#{finishing(to, model)}")
      end

      # The mark, and the model's settings. Only its owner may read the copy, whoever may read the original.
      #
      #: (String, String?) -> String
      def finishing(name, model)
        <<~SQL
          COMMENT ON DATABASE #{name} IS '#{MARK}#{name}';
          REVOKE ALL ON DATABASE #{name} FROM PUBLIC;
          #{settings(name, model).join("\n")}
        SQL
      end

      # What ALTER DATABASE and ALTER ROLE have set, which no copy brings along, with the strongest last.
      # On the original's server the role keeps its own, and may set only what any user may.
      #
      #: (String, String?) -> Array[String]
      def settings(name, model)
        allowed = own ? "key !~ '^(role|session_auth|log_)|tablespace|_libraries'" : "key IN (SELECT name FROM pg_settings WHERE context = 'user')"
        original.run(<<~SQL)
          SELECT format('BEGIN; SELECT set_config(%L, %L, true); ALTER DATABASE #{name} SET %I FROM CURRENT; COMMIT;',
            key, substr(pair, length(key) + 2), key)
          FROM pg_db_role_setting LEFT JOIN pg_database ON pg_database.oid = setdatabase,
            unnest(setconfig) AS pair, split_part(pair, '=', 1) AS key
          WHERE (setdatabase = 0 OR datname = #{Psql.text(model.to_s)})
            AND (setrole = 0 OR pg_get_userbyid(setrole) = session_user)
            AND #{allowed} AND key <> 'default_transaction_read_only'
          ORDER BY setrole <> 0, setdatabase <> 0;
        SQL
      end

      #: (String) -> void
      def drop_database(name)
        psql.run(<<~SQL)
          SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '#{name}' AND pg_has_role(usesysid, 'USAGE');
          DROP DATABASE IF EXISTS #{name};
        SQL
      end

      #: (String, String) -> void
      def copy(from, to)
        before, after = own&.as_owner || ["", "DROP EXTENSION IF EXISTS dblink CASCADE;\n"]
        original.copy(from, psql, to, before: before, after: after)
        psql.run("#{CUT_LINKS}ANALYZE;", to)
      end
    end
  end
end
