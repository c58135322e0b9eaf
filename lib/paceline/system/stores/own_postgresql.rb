# frozen_string_literal: true

require "digest"
require "fileutils"
require "json"

module Paceline
  module Stores
    # A PostgreSQL server of the run's own. With a kept template in it, its data waits in
    # Paceline's cache between runs.
    class OwnPostgresql < OwnServer
      ADMIN = "paceline_admin"
      PORT = "5432"
      FOLDERS = %w[
        /usr/lib/postgresql/%d/bin /usr/pgsql-%d/bin /opt/homebrew/opt/postgresql@%d/bin /usr/local/opt/postgresql@%d/bin
      ].freeze #: Array[String]

      # The groups of settings that decide speed and meaning. The others name files, hosts and commands.
      GROUPS = %r{
        \A(Autovacuum|Vacuuming|Client\ Connection|Lock|Query\ Tuning|Resource|Statistics|Version|
        Write-Ahead\ Log\ /\ (Settings|Checkpoints))
      }x
      ALSO = /\A(max_connections|\w*reserved_connections)\z/
      EXCEPT = /tablespace|_path\z|read_only|\Alc_messages|\Ahuge_page|shared_memory|\Aclient_encoding/

      # With these, a server that is killed leaves no shared memory and no running query.
      TIDY = {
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
        SELECT format('ALTER ROLE %I %sSUPERUSER %sCREATEROLE %sBYPASSRLS %sINHERIT CONNECTION LIMIT %s %s;', rolname,
          CASE WHEN NOT rolsuper THEN 'NO' END, CASE WHEN NOT rolcreaterole THEN 'NO' END,
          CASE WHEN NOT rolbypassrls THEN 'NO' END, CASE WHEN NOT rolinherit THEN 'NO' END,
          rolconnlimit, CASE WHEN rolname = session_user THEN 'LOGIN' END)
        FROM pg_roles WHERE rolname !~ '^pg_';
      SQL
      EXTENSIONS = "SELECT name FROM pg_available_extensions;"

      # @rbs @original: Psql
      # @rbs @facts: Array[String]
      # @rbs @bin: String
      # @rbs @psql: Psql?

      #: (Config, Hash[String, String], Sandbox::Workspace, Psql) -> void
      def initialize(config, env, workspace, original)
        super(config, env, workspace)
        @original = original
        @facts = original.run(<<~SQL)
          SELECT current_setting('server_version_num')::int / 10000;
          SELECT session_user;
          SHOW data_checksums;
          SELECT rolsuper FROM pg_roles WHERE rolname = session_user;
        SQL
      end

      #: () -> Config
      def admin = Config.new("", "", connection.merge("adapter" => "postgresql", "username" => ADMIN))

      #: () -> Hash[String, untyped]
      def connection = {"host" => socket_folder, "port" => PORT, "username" => @facts.fetch(1)}

      #: () -> String
      def socket = "#{socket_folder}/.s.PGSQL.#{PORT}"

      # No variable of the user's may send it elsewhere, and no timeout of the app's holds for it.
      #
      #: () -> Psql
      def psql = @psql ||= Psql.new(admin, @env.merge("PGOPTIONS" => "-c statement_timeout=0 -c lock_timeout=0"))

      # The SQL before and after a restore. The tables have to be the app's, and only
      # a superuser may create most extensions.
      #
      #: () -> [String, String]
      def as_owner
        after = "RESET ROLE; ALTER ROLE #{owner} NOSUPERUSER;\n" unless @facts.fetch(3) == "t"
        ["ALTER ROLE #{owner} SUPERUSER; SET ROLE #{owner};\n", after.to_s]
      end

      #: () -> String
      def owner = %("#{@facts.fetch(1).gsub('"', '""')}")

      # Where its data is between runs.
      #
      #: () -> String
      def shelf
        key = [@config.connection.except("password").sort, @facts].inspect
        File.join(Sandbox::Workspace.cache, "postgresql", Digest::SHA256.hexdigest(key)[0, 16].to_s)
      end

      # Stops it in good order, and moves its data to the cache, where it appears whole or not at all.
      #
      #: () -> void
      def shelve
        child = @child or return
        psql.run("CHECKPOINT;")
        Sandbox::Watchdog.signal("INT", [child.pid])
        return unless child.wait

        FileUtils.mkdir_p(File.dirname(shelf), mode: 0o700)
        FileUtils.rm_rf(["#{shelf}.part", shelf])
        FileUtils.mv(data, "#{shelf}.part")
        File.rename("#{shelf}.part", shelf)
      rescue SystemCallError => error
        FileUtils.rm_rf("#{shelf}.part")
        $stderr.print "Could not keep the template in #{shelf}: #{Error.reason(error)}. The next run copies again.\n"
      end

      private

      #: () -> void
      def prepare
        @bin = find_programs
        checksums = {"on" => "--data-checksums", "off" => ("--no-data-checksums" if version >= 18)}[@facts.fetch(2)]
        unshelve || run("#{@bin}/initdb", "--no-sync", "--auth=trust", "--username=#{ADMIN}", "--encoding=UTF8",
          "--locale=C", *checksums, data)
        lines = settings.map { |name, value| "#{name} = '#{value.gsub(/['\\]/) { |sign| sign * 2 }}'\n" }
        write("#{data}/postgresql.conf", lines.join)
        write("#{data}/postgresql.auto.conf", "")
      end

      #: () -> Integer
      def version = @facts.fetch(0).to_i

      #: () -> String
      def find_programs
        beside = installed(["pg_dump"], []).map { |path| File.dirname(File.realpath(path)) }
        found = installed(["postgres"], FOLDERS.map { |folder| format(folder, version) } + beside).find do |path|
          output(path, "--version")[/\) (\d+)/, 1].to_i == version
        end
        raise Unfit, "the server programs of PostgreSQL #{version} are not installed" unless found

        File.dirname(File.realpath(found))
      end

      # Of two runs at once, only one gets the kept data.
      #
      #: () -> bool
      def unshelve
        taken = "#{shelf}.#{File.basename(dir)}"
        File.rename(shelf, taken)
        FileUtils.mv(taken, data)
        FileUtils.chown_R(@user, nil, data) if @user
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
        place = {"listen_addresses" => "", "port" => PORT, "unix_socket_directories" => %("#{socket_folder}")}
        taken.merge(TIDY.slice(*groups.keys), place)
      end

      #: () -> Array[String]
      def command = ["#{@bin}/postgres", "-D", data]

      # A service that does not exist fails every connection of dblink and of foreign tables.
      #
      #: () -> Hash[String, String]
      def variables = {"PGSERVICE" => "paceline_withheld"}

      #: () -> String
      def stop_signal = "QUIT"

      #: () -> void
      def greet = psql.run("SELECT 1;")

      # Roles may be there already, or name one that only a hosted server has.
      #
      #: () -> void
      def furnish
        release_segment
        check_missing("extensions", @original.run(EXTENSIONS) - psql.run(EXTENSIONS))
        check_locales
        psql.run("\\set ON_ERROR_STOP 0\n#{@original.run(ROLES).join("\n")}\nALTER ROLE #{owner} RESET ALL;")
      end

      #: () -> void
      def check_locales
        @original.run("SELECT DISTINCT #{Postgresql::LOCALE} FROM pg_database, to_jsonb(pg_database) AS more;").each do |locale|
          psql.run("CREATE DATABASE paceline_trial TEMPLATE template0 #{locale}; DROP DATABASE paceline_trial;")
        rescue Error
          raise Unfit, "this machine lacks the locale of a database (#{locale})"
        end
      end

      # The server's one System V segment would outlive a kill. Once marked, it goes with its last user.
      #
      #: () -> void
      def release_segment
        id = TextFile.peek("#{data}/postmaster.pid").lines[6].to_s.split[1]
        installed(["ipcrm"], []).first&.then { |ipcrm| output(ipcrm, "-m", id) } if id
      end
    end
  end
end
