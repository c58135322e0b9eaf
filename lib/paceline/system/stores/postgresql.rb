# frozen_string_literal: true

require "digest"

module Paceline
  module Stores
    # A PostgreSQL server. A database that someone is connected to cannot be a
    # template, so the original is dumped. It is a template only if a dump cannot copy it.
    class Postgresql < Server
      # The options of CREATE DATABASE that repeat a database's encoding and collation, which
      # decide how fast text is sorted. `more` is its row of pg_database, as JSON.
      LOCALE = <<~SQL
        format('ENCODING %L LC_COLLATE %L LC_CTYPE %L',
          pg_encoding_to_char(encoding), datcollate, datctype) ||
        CASE more->>'datlocprovider'
          WHEN 'c' THEN ' LOCALE_PROVIDER libc'
          WHEN 'i' THEN format(' LOCALE_PROVIDER icu ICU_LOCALE %L',
            coalesce(more->>'datlocale', more->>'daticulocale'))
          WHEN 'b' THEN format(' LOCALE_PROVIDER builtin BUILTIN_LOCALE %L', more->>'datlocale')
          ELSE '' END
      SQL

      # A foreign table in the copy would write to the database that it stands for.
      CUT_LINKS = <<~'SQL'
        SELECT format('DROP USER MAPPING FOR %s SERVER %I',
          CASE umuser WHEN 0 THEN 'PUBLIC' ELSE quote_ident(usename) END, srvname)
        FROM pg_user_mappings \gexec
      SQL

      # A checksum that changes with every write and every change of the schema.
      # A standby does not count those, so it gives no checksum.
      CHANGES = <<~SQL
        SELECT md5(pg_postmaster_start_time() ||
          (SELECT concat(oid, stats_reset) FROM pg_database JOIN pg_stat_database ON datid = oid
            WHERE pg_database.datname = current_database()) ||
          string_agg(
            concat_ws(' ', relid, pg_relation_filenode(relid), n_tup_ins, n_tup_upd, n_tup_del),
            ',' ORDER BY relid))
        FROM pg_stat_all_tables JOIN pg_class ON pg_class.oid = relid
        WHERE NOT relisshared AND schemaname <> 'pg_toast'
          AND pg_class.relname NOT LIKE 'pg_statistic%'
        HAVING NOT pg_is_in_recovery() AND current_setting('track_counts') = 'on';
      SQL

      # Which settings of a database are copied, as conditions on their `key`.
      # On the user's server, the role may set only what any user may.
      OWN_SERVER_SETTINGS = "key !~ '^(role|session_auth|log_)|tablespace|_libraries'"
      RELAY_SETTINGS = "key IN (SELECT name FROM pg_settings WHERE context = 'user')"

      # @rbs @peer: Array[String]?
      # @rbs @version: Integer?

      # A service's host is in a file, so its name stands for it.
      #
      #: () -> Array[String]
      def hosts = %w[host hostaddr service].flat_map { |key| option(key).to_s.split(",") }

      #: () -> String
      def port = option("port") || "5432"

      #: (Config) -> Integer
      def bytes(config)
        original.run("SELECT pg_database_size(#{quote(config.database)});").first.to_i
      end

      #: (Config, String, String) -> void
      def duplicate(config, from, to) = replace(to) { clone_database(from, to, config.database) }

      # With fresh statistics and nothing left to vacuum, all variants get the same
      # plans, and the server stays quiet.
      #
      #: (String, bool) -> void
      def seal(place, read_only)
        client.run("VACUUM (FREEZE, ANALYZE);", place)
        client.run("ALTER DATABASE #{place} SET default_transaction_read_only = on;") if read_only
        super
      end

      # Imports through a template that is kept for later runs, until the original changes.
      # Without `keep`, any such template is dropped. Returns where the template is kept.
      #
      #: (Config, String, keep: bool) -> String?
      def import_kept(config, place, keep:)
        name = kept_name(config) if keep
        kept = marked.grep(KEPT).select { |other| other.start_with?(kept_prefix(config)) }
        (kept - [name]).each { |stale| discard(stale) }
        if name && kept.include?(name)
          duplicate(config, name, place)
        else
          import(config, place)
          clone_database(place, name, nil) if name && !databases_of(client).include?(name)
        end
        return unless name

        own ? "in #{own&.cache_folder}" : "on the server as #{name}"
      end

      # Whether a kept template has the original's present data.
      #
      #: (Config) -> bool
      def kept?(config) = marked.include?(kept_name(config).to_s)

      private

      #: () -> PostgresqlClient
      def original_client = PostgresqlClient.new(@config, @env)

      #: () -> OwnPostgresql?
      def own
        server = @own
        server if server.is_a?(OwnPostgresql)
      end

      #: () -> OwnServer
      def new_own_server = OwnPostgresql.new(@config, @env, @workspace, original)

      #: (OwnServer) -> void
      def close_own(server)
        return if server.failure || marked.grep(KEPT).empty?

        @created.each { |name| discard(name) }
        own&.move_to_cache
      ensure
        super
      end

      #: (String?) -> String
      def quote(value) = PostgresqlClient.quote(value)

      # Runs SQL in one of the user's databases, in a session that cannot write.
      #
      #: (String, String) -> Array[String]
      def read(sql, database)
        original.run("SET default_transaction_read_only = on;\n#{sql}", database)
      end

      #: () -> String
      def socket_name = ".s.PGSQL.#{OwnPostgresql::PORT}"

      # The host, the port and the user that libpq really uses.
      #
      #: () -> Array[String]
      def peer = @peer ||= original.run("\\echo :HOST\n\\echo :PORT\n\\echo :USER\n")

      #: () -> Hash[String, String]
      def reported_address = {"host" => peer.fetch(0), "port" => peer.fetch(1)}

      #: (String) -> String?
      def option(key) = @config[key] || @env["PG#{key.upcase}"]

      #: () -> Relay::settings
      def relay_settings
        host, port = peer
        path = "#{host.to_s.sub(/\A@/, "\0")}/.s.PGSQL.#{port}" if host&.start_with?("/", "@")
        tls = {
          "mode" => tls_mode, "name" => host, "ca" => tls_file("sslrootcert", "root.crt"),
          "cert" => tls_file("sslcert", "postgresql.crt"),
          "key" => tls_file("sslkey", "postgresql.key")
        }
        address = {"host" => option("hostaddr") || host, "port" => port, "path" => path}
        {"engine" => "postgresql", "address" => address, "tls" => tls}
      end

      # As in libpq, a root certificate makes the mode stricter.
      #
      #: () -> String
      def tls_mode
        return "verify-full" if option("sslrootcert") == "system"

        mode = option("sslmode") || "prefer"
        return "verify-ca" if mode == "require" && tls_file("sslrootcert", "root.crt")

        mode.sub("allow", "prefer")
      end

      #: (String, String) -> String?
      def tls_file(key, default)
        path = option(key) || "#{@env["HOME"]}/.postgresql/#{default}"
        File.expand_path(path) if File.file?(path)
      end

      #: () -> Config
      def relay_config
        Config.new("", "", {
          "adapter" => "postgresql", "host" => File.dirname(socket.to_s),
          "port" => OwnPostgresql::PORT, "username" => peer.fetch(2), "password" => password
        })
      end

      #: () -> String?
      def password
        host, port, user = peer
        file = option("passfile") || "#{@env["HOME"]}/.pgpass"
        wanted = [host.to_s.sub(%r{\A/.*}, "localhost"), port.to_s, "postgres", user.to_s]
        option("password") || Pgpass.find(file, wanted)
      end

      #: () -> Client
      def relay_client = PostgresqlClient.new(relay_config, @env.except("PGHOSTADDR"))

      #: () -> String
      def clock_query = "SELECT extract(epoch FROM clock_timestamp());"

      #: () -> Integer?
      def find_process = ServerProcess.postgresql(session_pids(session_name).first.to_i)

      #: () -> String
      def title = "PostgreSQL"

      #: () -> String
      def grant = "ALTER ROLE #{@config["username"] || "NAME"} CREATEDB;"

      #: (Config) -> String
      def kept_prefix(config)
        digest = Digest::SHA256.hexdigest([config["username"], config.database].inspect)
        "paceline_kept_#{digest[0, 12]}_"
      end

      #: (Config) -> String?
      def kept_name(config)
        checksum = read(CHANGES, config.database.to_s).first
        "#{kept_prefix(config)}#{checksum[0, 12]}" if checksum
      end

      #: () -> Array[String]
      def databases = databases_of(original)

      #: (Client) -> Array[String]
      def databases_of(server) = server.run("SELECT datname FROM pg_database;")

      #: () -> Array[String]
      def marked
        client.run(<<~SQL)
          SELECT datname FROM pg_database
          WHERE shobj_description(oid, 'pg_database') = '#{MARK}' || datname
            AND pg_has_role(datdba, 'USAGE');
        SQL
      end

      #: (String) -> Array[String]
      def tables(database)
        read(<<~SQL, database)
          SELECT tablename FROM pg_tables
          WHERE schemaname NOT IN ('pg_catalog', 'information_schema');
        SQL
      end

      # The server tells only a superuser, but anyone can see its command line.
      #
      #: () -> String?
      def data_folder
        told = client.run("SELECT setting FROM pg_settings WHERE name = 'data_directory';").first
        return told if told

        backends = client.run("SELECT pid FROM pg_stat_activity;")
        backends.filter_map { |pid| ServerProcess.postgresql_folder(pid.to_i) }.first
      end

      # This query's own connection is about to be free again.
      #
      #: () -> Integer
      def free_connections
        role = own ? quote(app_connection["username"]) : "session_user"
        client.run(<<~SQL).first.to_i + 1
          SELECT least(
            current_setting('max_connections')::int -
              (SELECT count(*) FROM pg_stat_activity WHERE datid > 0 AND usesysid > 0) -
              CASE WHEN rolsuper THEN 0
                ELSE current_setting('superuser_reserved_connections')::int END,
            CASE WHEN rolconnlimit >= 0 AND NOT rolsuper THEN
              rolconnlimit - (SELECT count(*) FROM pg_stat_activity WHERE usename = rolname) END
          ) FROM pg_roles WHERE rolname = #{role};
        SQL
      end

      #: (String) -> IO
      def open_session(name)
        original.open_session("SELECT set_config('application_name', '#{name}', false);")
      end

      #: (String) -> bool
      def session_open?(name) = session_pids(name).any?

      #: (String) -> Array[String]
      def session_pids(name)
        original.run("SELECT pid FROM pg_stat_activity WHERE application_name = '#{name}';")
      end

      # The new database gets the locale and the settings of the original named `model`.
      #
      #: (String, String?) -> void
      def create_database(name, model)
        locale = original.run(<<~SQL).first
          SELECT #{LOCALE} FROM pg_database, to_jsonb(pg_database) AS more
          WHERE datname IN (#{quote(model)}, 'template0')
            AND (datname <> 'template0' OR encoding = 6)
          ORDER BY datname = 'template0';
        SQL
        create_from("template0", name, locale || "ENCODING UTF8", model)
      end

      # Copying through the log would delay the writes until variants are being measured.
      #
      #: (String, String, String?) -> void
      def clone_database(from, to, model)
        create_from(from, to, (version >= 15) ? "STRATEGY FILE_COPY" : "", model)
      end

      # The server's major version.
      #
      #: () -> Integer
      def version = @version ||= original.run("SHOW server_version_num;").first.to_i / 10_000

      # Only the owner may read a copy, whoever may read the original.
      #
      #: (String, String, String, String?) -> void
      def create_from(template, name, options, model)
        owner = "OWNER #{own&.owner}" if own
        client.run(<<~SQL)
          CREATE DATABASE #{name} TEMPLATE #{template} #{options} #{owner};
          COMMENT ON DATABASE #{name} IS '#{MARK}#{name}';
          REVOKE ALL ON DATABASE #{name} FROM PUBLIC;
          #{settings(name, model).join("\n")}
        SQL
      end

      # Statements that repeat what ALTER DATABASE and ALTER ROLE have set for the model.
      # A dump or a template does not include that. The strongest settings come last.
      #
      #: (String, String?) -> Array[String]
      def settings(name, model)
        original.run(<<~SQL)
          SELECT format('BEGIN; SELECT set_config(%L, %L, true); ' ||
              'ALTER DATABASE #{name} SET %I FROM CURRENT; COMMIT;',
            key, substr(pair, length(key) + 2), key)
          FROM pg_db_role_setting LEFT JOIN pg_database ON pg_database.oid = setdatabase,
            unnest(setconfig) AS pair, split_part(pair, '=', 1) AS key
          WHERE (setdatabase = 0 OR datname = #{quote(model)})
            AND (setrole = 0 OR pg_get_userbyid(setrole) = session_user)
            AND #{own ? OWN_SERVER_SETTINGS : RELAY_SETTINGS}
            AND key <> 'default_transaction_read_only'
          ORDER BY setrole <> 0, setdatabase <> 0;
        SQL
      end

      #: (String) -> void
      def drop_database(name)
        client.run(<<~SQL)
          SELECT pg_terminate_backend(pid) FROM pg_stat_activity
          WHERE datname = '#{name}' AND pg_has_role(usesysid, 'USAGE');
          DROP DATABASE IF EXISTS #{name};
        SQL
      end

      #: (String, String) -> void
      def copy(from, to)
        begin
          restore_dump(from, to)
        rescue Error => error
          raise if own

          clone_original(from, to, error)
        end
        client.run("DROP EXTENSION IF EXISTS dblink CASCADE;", to) unless own
        client.run("#{CUT_LINKS}ANALYZE;", to)
      end

      # A dump may have commands that only the psql of the same release knows.
      #
      #: (String, String) -> void
      def restore_dump(from, to)
        folder = dump_folder
        before, after = own&.as_owner || ["", ""]
        (own&.client || original_client).using(folder).restore(to) do |sql|
          sql.write("SET synchronous_commit = off;\n#{before}")
          original_client.using(folder).dump_to(sql, from)
          sql.write(after)
        end
      end

      #: () -> String
      def dump_folder
        folder = PostgresqlPrograms.new(@env).dump_folder(version)
        return folder if folder

        raise Error.new("No pg_dump of version #{version} or later is installed " \
          "(the package postgresql-client-#{version} has one).", code: :missing_program)
      end

      # The server itself copies the files. That needs no pg_dump, and no right to create
      # extensions. But the account has to own the original, and nobody may be connected to it.
      #
      #: (String, String, Error) -> void
      def clone_original(from, to, dump_error)
        drop(to)
        check_unused(from)
        clone_database(%("#{from.gsub('"', '""')}"), to, from)
      rescue Error => error
        raise Error.new("#{dump_error.message}\nIt could not be copied without a dump either. " \
          "#{error.problem}", code: dump_error.code, remedy: error.remedy)
      end

      # The server would wait for these connections, and keep new ones out while it waits.
      #
      #: (String) -> void
      def check_unused(database)
        count = "SELECT count(*) FROM pg_stat_activity " \
          "WHERE datname = #{quote(database)} AND usesysid > 0;"
        return if Clock.wait_until(1, every: 0.2) { original.run(count) == ["0"] }

        raise Error.new("That works only while nothing is connected to `#{database}`.",
          code: :database_failed,
          remedy: "Stop the app's server, console and job workers, and try again.")
      end
    end
  end
end
