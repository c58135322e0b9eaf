# frozen_string_literal: true

require "digest"
require "fileutils"
require "json"

module Paceline
  module Stores
    # A PostgreSQL server of the run's own. If it holds a kept template, its data is
    # stored in Paceline's cache between runs.
    class OwnPostgresql < OwnServer
      PORT = "5432"

      # The groups of settings that are copied from the original. They decide speed and
      # behaviour. The others name files, hosts and commands.
      GROUPS = %r{
        \A(Autovacuum|Vacuuming|Client\ Connection|Lock|Query\ Tuning|Resource|Statistics|Version|
        Write-Ahead\ Log\ /\ (Settings|Checkpoints))
      }x
      ALSO = /\A(max_connections|\w*reserved_connections)\z/
      EXCEPT = /
        tablespace|_path\z|read_only|\Alc_messages|\Ahuge_page|shared_memory|\Aclient_encoding
      /x

      # With these, a server that is killed leaves no shared memory and no running query.
      CLEAN_KILL = {
        "dynamic_shared_memory_type" => "mmap", "min_dynamic_shared_memory" => "256MB",
        "client_connection_check_interval" => "1s"
      }.freeze #: Hash[String, String]

      SETTINGS = <<~SQL
        SELECT json_object_agg(name, setting) FROM pg_settings
        WHERE source IN ('configuration file', 'command line', 'environment variable', 'global');
      SQL
      ROLES = <<~SQL
        SELECT format('CREATE ROLE %I;', rolname) FROM pg_roles WHERE rolname !~ '^pg_'
        UNION ALL
        SELECT format('GRANT %s TO %s;', roleid::regrole, member::regrole) FROM pg_auth_members
        WHERE pg_get_userbyid(member) !~ '^pg_' AND pg_get_userbyid(roleid) !~ '^pg_.*server_'
        UNION ALL
        SELECT format(
          'ALTER ROLE %I %sSUPERUSER %sCREATEROLE %sBYPASSRLS %sINHERIT CONNECTION LIMIT %s %s;',
          rolname,
          CASE WHEN NOT rolsuper THEN 'NO' END, CASE WHEN NOT rolcreaterole THEN 'NO' END,
          CASE WHEN NOT rolbypassrls THEN 'NO' END, CASE WHEN NOT rolinherit THEN 'NO' END,
          rolconnlimit, CASE WHEN rolname = session_user THEN 'LOGIN' END)
        FROM pg_roles WHERE rolname !~ '^pg_';
      SQL
      EXTENSIONS = "SELECT name FROM pg_available_extensions;"

      # @rbs @version: Integer
      # @rbs @username: String
      # @rbs @checksums: bool
      # @rbs @superuser: bool
      # @rbs @bin: String
      # @rbs @client: PostgresqlClient?

      #: (Config, Hash[String, String], Sandbox::Workspace, Client) -> void
      def initialize(config, env, workspace, original)
        super
        version, username, checksums, superuser = original.run(<<~SQL)
          SELECT current_setting('server_version_num')::int / 10000;
          SELECT session_user;
          SHOW data_checksums;
          SELECT rolsuper FROM pg_roles WHERE rolname = session_user;
        SQL
        @version = version.to_i
        @username = username.to_s
        @checksums = checksums == "on"
        @superuser = superuser == "t"
      end

      #: () -> Hash[String, String]
      def connection = {"host" => socket_folder, "port" => PORT, "username" => @username}

      #: () -> String
      def socket = "#{socket_folder}/.s.PGSQL.#{PORT}"

      # It gets none of the user's PG variables, and none of the app's timeouts.
      #
      #: () -> PostgresqlClient
      def client
        @client ||= PostgresqlClient.new(
          Config.new("", "", connection.merge("username" => ADMIN)),
          @env.merge("PGOPTIONS" => "-c statement_timeout=0 -c lock_timeout=0")
        )
      end

      # The SQL before and after a restore. The tables have to be the app's, and only
      # a superuser may create most extensions.
      #
      #: () -> [String, String]
      def as_owner
        after = "RESET ROLE; ALTER ROLE #{owner} NOSUPERUSER;\n" unless @superuser
        ["ALTER ROLE #{owner} SUPERUSER; SET ROLE #{owner};\n", after.to_s]
      end

      #: () -> String
      def owner = %("#{@username.gsub('"', '""')}")

      # Where its data is between runs.
      #
      #: () -> String
      def cache_folder
        address = @config.connection.except("password").sort
        key = [address, @version, @username, @checksums, @superuser]
        digest = Digest::SHA256.hexdigest(key.inspect)
        File.join(Sandbox::Workspace.cache, "postgresql", digest[0, 16].to_s)
      end

      # Stops the server cleanly, and moves its data to the cache, in whole or not at all.
      #
      #: () -> void
      def move_to_cache
        child = @child
        return unless child

        client.run("CHECKPOINT;")
        Sandbox::Watchdog.signal("INT", [child.pid])
        return unless child.wait

        FileUtils.mkdir_p(File.dirname(cache_folder), mode: 0o700)
        FileUtils.rm_rf(["#{cache_folder}.part", cache_folder])
        FileUtils.mv(data, "#{cache_folder}.part")
        File.rename("#{cache_folder}.part", cache_folder)
      rescue SystemCallError => error
        FileUtils.rm_rf("#{cache_folder}.part")
        $stderr.print "Could not keep the template in #{cache_folder}: #{Error.reason(error)}. " \
          "The next run copies again.\n"
      end

      private

      #: () -> void
      def prepare
        @bin = find_programs
        initdb unless take_from_cache
        lines = settings.map do |name, value|
          "#{name} = '#{value.gsub(/['\\]/) { |sign| sign * 2 }}'\n"
        end
        write("#{data}/postgresql.conf", lines.join)
        write("#{data}/postgresql.auto.conf", "")
      end

      # Checksums are the default from PostgreSQL 18.
      #
      #: () -> void
      def initdb
        flags = %W[--no-sync --auth=trust --username=#{ADMIN} --encoding=UTF8 --locale=C]
        flags << "--data-checksums" if @checksums
        flags << "--no-data-checksums" if !@checksums && @version >= 18
        run("#{@bin}/initdb", *flags, data)
      end

      #: () -> String
      def find_programs
        folder = PostgresqlPrograms.new(@env).server_folder(@version)
        return folder if folder

        raise Unavailable, "the server programs of PostgreSQL #{@version} are not installed"
      end

      # Of two runs at once, only one gets the kept data.
      #
      #: () -> bool
      def take_from_cache
        taken = "#{cache_folder}.#{File.basename(dir)}"
        File.rename(cache_folder, taken)
        FileUtils.mv(taken, data)
        FileUtils.chown_R(@user.to_s, nil, data) if @user
        true
      rescue SystemCallError
        FileUtils.rm_rf([taken.to_s, data])
        false
      end

      #: () -> Hash[String, String]
      def settings
        groups = output("#{@bin}/postgres", "--describe-config").lines.to_h do |line|
          name, _, group = line.split("\t")
          [name.to_s, group.to_s]
        end
        taken = JSON.parse(@original.run(SETTINGS).join).select do |name, _|
          name.match?(ALSO) || (groups[name]&.match?(GROUPS) && !name.match?(EXCEPT))
        end
        place = {"listen_addresses" => "", "port" => PORT}
        place["unix_socket_directories"] = %("#{socket_folder}")
        taken.merge(CLEAN_KILL.slice(*groups.keys), place)
      end

      #: () -> Array[String]
      def command = ["#{@bin}/postgres", "-D", data]

      # A service that does not exist fails every connection of dblink and of foreign tables.
      #
      #: () -> Hash[String, String]
      def variables = {"PGSERVICE" => "paceline_withheld"}

      #: () -> String
      def stop_signal = "QUIT"

      # Errors about roles are ignored. A role may exist already, or may need one that
      # only a hosted server has.
      #
      #: () -> void
      def configure
        release_shared_memory
        check_missing("extensions", @original.run(EXTENSIONS) - client.run(EXTENSIONS))
        check_locales
        client.run(<<~SQL)
          \\set ON_ERROR_STOP 0
          #{@original.run(ROLES).join("\n")}
          ALTER ROLE #{owner} RESET ALL;
        SQL
      end

      #: () -> void
      def check_locales
        locales = @original.run(<<~SQL)
          SELECT DISTINCT #{Postgresql::LOCALE} FROM pg_database, to_jsonb(pg_database) AS more;
        SQL
        locales.each do |locale|
          client.run("CREATE DATABASE paceline_trial TEMPLATE template0 #{locale};")
          client.run("DROP DATABASE paceline_trial;")
        rescue Error
          raise Unavailable, "this machine lacks the locale of a database (#{locale})"
        end
      end

      # The server's System V shared memory would outlive a kill. After `ipcrm`, it is
      # freed when its last process ends.
      #
      #: () -> void
      def release_shared_memory
        id = TextFile.peek("#{data}/postmaster.pid").lines[6].to_s.split[1]
        ipcrm = installed(["ipcrm"], []).first
        output(ipcrm, "-m", id) if ipcrm && id
      end
    end
  end
end
