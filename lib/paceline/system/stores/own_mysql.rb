# frozen_string_literal: true

module Paceline
  module Stores
    # A MySQL or MariaDB server of the run's own.
    class OwnMysql < OwnServer
      ADMIN = "paceline_admin"

      # The variables that decide speed and meaning. The others name files, hosts and accounts.
      TAKEN = /\A(
        sql_mode|old_mode|character_set_server|character_set_collations|collation_server|lc_time_names|
        lower_case_table_names|default_storage_engine|default_week_format|div_precision_increment|autocommit|
        explicit_defaults_for_timestamp|group_concat_max_len|transaction_isolation|tx_isolation|
        optimizer_(?!trace)\w+|eq_range_index_dive_limit|use_stat_tables|histogram_\w+|join_cache_level|
        (join|sort|read|read_rnd|key|bulk_insert|aria_pagecache)_buffer_size|tmp_table_size|temptable_max_ram|
        max_(allowed_packet|connections|user_connections|heap_table_size|sort_length|statement_time|execution_time|
          prepared_stmt_count|recursive_iterations|sp_recursion_depth)|cte_max_recursion_depth|
        query_cache_(type|size|limit)|table_(open|definition)_cache|thread_(cache_size|handling|stack)|
        (lock_)?wait_timeout|local_infile|performance_schema|sync_binlog|binlog_(format|row_image)|
        ft_(min|max)_word_len|ngram_token_size|
        innodb_(buffer_pool_(size|instances)|flush_(log_at_trx_commit|method|neighbors)|doublewrite|page_size|
          log_(file|buffer)_size|redo_log_capacity|io_capacity(_max)?|adaptive_\w+|autoinc_lock_mode|file_per_table|
          default_row_format|lock_wait_timeout|strict_mode|snapshot_isolation|stats_\w+|thread_concurrency|
          (read|write)_io_threads|ft_(min|max)_token_size|ft_enable_stopword)
      )\z/x
      ENGINES = "SELECT engine FROM information_schema.engines WHERE support IN ('YES', 'DEFAULT');"
      OFFSET = "SELECT timestampdiff(MINUTE, utc_timestamp(), now());"

      # @rbs @original: MysqlClient
      # @rbs @variables: Hash[String, String]
      # @rbs @username: String
      # @rbs @password: String?
      # @rbs @daemon: String
      # @rbs @client: MysqlClient?

      #: (Config, Hash[String, String], Sandbox::Workspace, MysqlClient) -> void
      def initialize(config, env, workspace, original)
        super(config, env, workspace)
        @original = original
        @variables = original.run("SHOW GLOBAL VARIABLES;").to_h { |line| [line[/[^\t]*/].to_s, line.partition("\t").last] }
        @username = original.run("SELECT user();").join.rpartition("@").first
        @password = config["password"] || env["MYSQL_PWD"]
      end

      #: () -> Config
      def admin = Config.new("", "", {"adapter" => "mysql2", "socket" => socket, "username" => ADMIN})

      # The account is as in the original, for a command that spells it out.
      #
      #: () -> Hash[String, untyped]
      def connection = {"host" => "localhost", "socket" => socket, "username" => @username, "password" => @password}.compact

      #: () -> String
      def socket = "#{socket_folder}/mysql.sock"

      # Copies would fill the binary log.
      #
      #: () -> MysqlClient
      def client = @client ||= MysqlClient.new(admin, @env, @workspace.dir, first: "SET sql_log_bin = 0")

      private

      #: () -> bool
      def mariadb? = @variables.fetch("version").include?("MariaDB")

      #: () -> void
      def prepare
        @daemon = find_daemon
        write("#{dir}/my.cnf", "[mysqld]\n#{options.join("\n")}\n")
        write("#{dir}/accounts.sql", accounts)
        return run(*command, "--initialize-insecure") unless mariadb?

        base = File.dirname(File.realpath(@daemon), 2)
        installer = installed(%w[mariadb-install-db mysql_install_db], ["#{base}/bin", "#{base}/scripts"]).first
        raise Unfit, "mariadb-install-db is not installed" unless installer

        run(installer, "--defaults-file=#{dir}/my.cnf", "--basedir=#{base}", "--skip-test-db",
          "--auth-root-authentication-method=normal", "--innodb-flush-log-at-trx-commit=0", "--skip-log-bin")
      end

      #: () -> String
      def find_daemon
        series = @variables.fetch("version")[/\A\d+\.\d+\./].to_s
        beside = installed(%w[mariadb-dump mysqldump], []).map { |path| File.dirname(File.realpath(path)) }
        found = installed(%w[mariadbd mysqld], [*beside, "/usr/libexec"]).find do |path|
          said = output(path, "--no-defaults", "--version")
          said.include?(" Ver #{series}") && said.include?("MariaDB") == mariadb?
        end
        found or raise Unfit, "the server programs of #{mariadb? ? "MariaDB" : "MySQL"} #{series.chop} are not installed"
      end

      # With `loose`, a variable that is no option is passed over.
      #
      #: () -> Array[String]
      def options
        taken = @variables.select { |name, _| name.match?(TAKEN) }.transform_keys { |name| "loose_#{name.sub(/\Atx_/, "transaction_")}" }
        place = {"datadir" => data, "socket" => socket, "tmpdir" => dir, "pid_file" => "#{dir}/pid", "secure_file_priv" => dir}
        log = (@variables["log_bin"] == "ON") ? %w[log_bin=binlog server_id=1 log_bin_trust_function_creators] : %w[skip_log_bin]
        taken.merge(place).map { |name, value| MysqlClient.option(name, value) } + log + %w[skip_networking loose_mysqlx=OFF]
      end

      # Only Paceline's account may do more than work in the copies.
      #
      #: () -> String
      def accounts
        name, password = [@username, @password].map { |text| "'#{text.to_s.gsub("'", "''")}'" }
        <<~SQL
          SET sql_mode = 'NO_BACKSLASH_ESCAPES';
          SET NAMES utf8mb4;
          CREATE USER #{ADMIN}@localhost;
          GRANT ALL ON *.* TO #{ADMIN}@localhost;
          DROP USER IF EXISTS #{name}@localhost;
          CREATE USER #{name}@localhost IDENTIFIED BY #{password};
          GRANT ALL ON `paceline\\_%`.* TO #{name}@localhost;
        SQL
      end

      #: () -> Array[String]
      def command = [@daemon, "--defaults-file=#{dir}/my.cnf", *("--init-file=#{dir}/accounts.sql" if File.exist?(data))]

      #: () -> String
      def stop_signal = "KILL"

      #: () -> void
      def greet = client.run("SELECT 1;")

      #: () -> void
      def furnish
        used = @original.run("SELECT DISTINCT engine FROM information_schema.tables WHERE engine IS NOT NULL;")
        check_missing("storage engines", used - client.run(ENGINES))
        load_zones if @original.run("SELECT convert_tz(now(), 'UTC', 'Europe/Paris') IS NULL;") == ["0"]
        client.run("SET GLOBAL time_zone = '#{zone}';")
      end

      #: () -> void
      def load_zones
        program = installed(%w[mariadb-tzinfo-to-sql mysql_tzinfo_to_sql], [File.dirname(@daemon)]).first
        sql = program ? output(program, "/usr/share/zoneinfo") : ""
        raise Unfit, "its time zones would be missing" if sql.empty?

        client.run(sql, "mysql")
      end

      # The system's zone may be another one here than in a container.
      #
      #: () -> String
      def zone
        named = @variables.fetch("time_zone").delete("'\\\\")
        offset = @original.run(OFFSET)
        return named if named != "SYSTEM" || offset == client.run(OFFSET)

        minutes = offset.first.to_i
        format("%s%02d:%02d", minutes.negative? ? "-" : "+", *minutes.abs.divmod(60))
      end
    end
  end
end
