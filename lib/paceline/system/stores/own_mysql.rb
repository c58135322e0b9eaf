# frozen_string_literal: true

module Paceline
  module Stores
    # A MySQL or MariaDB server of the run's own.
    class OwnMysql < OwnServer
      # The variables that are copied from the original. They decide speed and behaviour.
      # The others name files, hosts and accounts.
      COPIED = /\A(
        sql_mode|old_mode|character_set_server|character_set_collations|collation_server|
        lc_time_names|lower_case_table_names|default_storage_engine|default_week_format|
        div_precision_increment|autocommit|explicit_defaults_for_timestamp|group_concat_max_len|
        transaction_isolation|tx_isolation|optimizer_(?!trace)\w+|eq_range_index_dive_limit|
        use_stat_tables|histogram_\w+|join_cache_level|tmp_table_size|temptable_max_ram|
        (join|sort|read|read_rnd|key|bulk_insert|aria_pagecache)_buffer_size|
        max_(allowed_packet|connections|user_connections|heap_table_size|sort_length|
          statement_time|execution_time|prepared_stmt_count|recursive_iterations|
          sp_recursion_depth)|
        cte_max_recursion_depth|query_cache_(type|size|limit)|table_(open|definition)_cache|
        thread_(cache_size|handling|stack)|(lock_)?wait_timeout|local_infile|performance_schema|
        sync_binlog|binlog_(format|row_image)|ft_(min|max)_word_len|ngram_token_size|
        innodb_(buffer_pool_(size|instances)|flush_(log_at_trx_commit|method|neighbors)|
          doublewrite|page_size|log_(file|buffer)_size|redo_log_capacity|io_capacity(_max)?|
          adaptive_\w+|autoinc_lock_mode|file_per_table|default_row_format|lock_wait_timeout|
          strict_mode|snapshot_isolation|stats_\w+|thread_concurrency|(read|write)_io_threads|
          ft_(min|max)_token_size|ft_enable_stopword)
      )\z/x
      BINARY_LOG = %w[
        log_bin=binlog server_id=1 log_bin_trust_function_creators
      ].freeze #: Array[String]
      AVAILABLE_ENGINES = <<~SQL
        SELECT engine FROM information_schema.engines WHERE support IN ('YES', 'DEFAULT');
      SQL
      USED_ENGINES = <<~SQL
        SELECT DISTINCT engine FROM information_schema.tables WHERE engine IS NOT NULL;
      SQL
      ZONES_MISSING = "SELECT convert_tz(now(), 'UTC', 'Europe/Paris') IS NULL;"
      OFFSET = "SELECT timestampdiff(MINUTE, utc_timestamp(), now());"

      # @rbs @variables: Hash[String, String]
      # @rbs @username: String
      # @rbs @password: String?
      # @rbs @daemon: String
      # @rbs @client: Client?

      #: (Config, Hash[String, String], Sandbox::Workspace, Client) -> void
      def initialize(config, env, workspace, original)
        super
        @variables = original.run("SHOW GLOBAL VARIABLES;").to_h do |line|
          name, _, value = line.partition("\t")
          [name, value]
        end
        @username = original.run("SELECT user();").join.rpartition("@").first
        @password = config["password"] || env["MYSQL_PWD"]
      end

      # The account is the same as on the original, because a command may spell it out.
      #
      #: () -> Hash[String, String]
      def connection
        account = {"username" => @username, "password" => @password}.compact
        {"host" => "localhost", "socket" => socket}.merge(account)
      end

      #: () -> String
      def socket = "#{socket_folder}/mysql.sock"

      # Its statements are not logged, because making copies would fill the binary log.
      #
      #: () -> Client
      def client
        admin = Config.new("", "", {"socket" => socket, "username" => ADMIN})
        no_log = "SET sql_log_bin = 0"
        @client ||= MysqlClient.new(admin, @env, @workspace.dir, init_command: no_log)
      end

      private

      #: () -> bool
      def mariadb? = @variables.fetch("version").include?("MariaDB")

      #: () -> void
      def prepare
        @daemon = find_daemon
        write("#{dir}/my.cnf", "[mysqld]\n#{options.join("\n")}\n")
        write("#{dir}/accounts.sql", accounts)
        mariadb? ? install_mariadb : run(*command, "--initialize-insecure")
      end

      #: () -> void
      def install_mariadb
        base = File.dirname(File.realpath(@daemon), 2)
        folders = ["#{base}/bin", "#{base}/scripts"]
        installer = installed(%w[mariadb-install-db mysql_install_db], folders).first
        raise Unavailable, "mariadb-install-db is not installed" unless installer

        run(installer, "--defaults-file=#{dir}/my.cnf", "--basedir=#{base}", "--skip-test-db",
          "--auth-root-authentication-method=normal", "--innodb-flush-log-at-trx-commit=0",
          "--skip-log-bin")
      end

      #: () -> String
      def find_daemon
        series = @variables.fetch("version")[/\A\d+\.\d+/]
        folders = [*folders_of(%w[mariadb-dump mysqldump]), "/usr/libexec"]
        found = installed(%w[mariadbd mysqld], folders).find do |path|
          version = output(path, "--no-defaults", "--version")
          version.include?(" Ver #{series}.") && version.include?("MariaDB") == mariadb?
        end
        return found if found

        flavour = mariadb? ? "MariaDB" : "MySQL"
        raise Unavailable, "the server programs of #{flavour} #{series} are not installed"
      end

      # The prefix `loose` makes the server ignore a variable that is not an option.
      #
      #: () -> Array[String]
      def options
        copied = @variables.select { |name, _| name.match?(COPIED) }
        copied.transform_keys! { |name| "loose_#{name.sub(/\Atx_/, "transaction_")}" }
        paths = {
          "datadir" => data, "socket" => socket, "tmpdir" => dir, "pid_file" => "#{dir}/pid",
          "secure_file_priv" => dir
        }
        lines = copied.merge(paths).map { |name, value| MysqlClient.option(name, value) }
        log = (@variables["log_bin"] == "ON") ? BINARY_LOG : %w[skip_log_bin]
        lines + log + %w[skip_networking loose_mysqlx=OFF]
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
      def command
        words = [@daemon, "--defaults-file=#{dir}/my.cnf"]
        words << "--init-file=#{dir}/accounts.sql" if File.exist?(data)
        words
      end

      #: () -> String
      def stop_signal = "KILL"

      #: () -> void
      def configure
        missing = @original.run(USED_ENGINES) - client.run(AVAILABLE_ENGINES)
        check_missing("storage engines", missing)
        load_zones if @original.run(ZONES_MISSING) == ["0"]
        client.run("SET GLOBAL time_zone = '#{zone}';")
      end

      #: () -> void
      def load_zones
        names = %w[mariadb-tzinfo-to-sql mysql_tzinfo_to_sql]
        program = installed(names, [File.dirname(@daemon)]).first
        sql = program ? output(program, "/usr/share/zoneinfo") : ""
        raise Unavailable, "its time zones would be missing" if sql.empty?

        client.run(sql, "mysql")
      end

      # If the original is in a container, its system's time zone may differ from this one's.
      #
      #: () -> String
      def zone
        named = @variables.fetch("time_zone").delete("'\\\\")
        offset = @original.run(OFFSET)
        return named if named != "SYSTEM" || offset == client.run(OFFSET)

        minutes = offset.first.to_i
        sign = minutes.negative? ? "-" : "+"
        format("%s%02d:%02d", sign, minutes.abs / 60, minutes.abs % 60)
      end
    end
  end
end
