# frozen_string_literal: true

require "etc"
require "open3"
require "openssl"
require "socket"
require "uri"
require_relative "execution"

# Real database servers, each on loopback from a temporary folder.
module StoreServers
  PASSWORD = "s3cret p@ss'w/\"rd\\#"

  # The account `app` may make databases, and is no superuser.
  class Server
    attr_reader :port

    def initialize(*settings)
      @dir = Dir.mktmpdir("store")
      @port = TCPServer.open("127.0.0.1", 0) { |free| free.local_address.ip_port }
      @process = Process.detach(start(settings))
      Execution.await("the server") { @process.alive? ? up? : raise(File.read("#{@dir}/log")) }
      add_account
    end

    def url(database = "", scheme: self.class::SCHEME)
      "#{scheme}://app:#{URI.encode_www_form_component(PASSWORD).gsub("+", "%20")}@127.0.0.1:#{port}/#{database}"
    end

    def config
      {"adapter" => self.class::SCHEME, "host" => "127.0.0.1", "port" => port, "username" => "app", "password" => PASSWORD}
    end

    def certificate = "#{@dir}/server.pem"

    def copies = databases.grep(/\Apaceline/)

    def stop
      Process.kill(self.class::STOP, @process.pid)
      @process.join
      FileUtils.rm_rf(@dir)
    end

    private

    # With `CERTIFICATE` in a setting, the server gets a file with a key and its own certificate.
    def with_certificate(settings, owner = nil)
      return settings if settings.grep(/CERTIFICATE/).empty?

      key = OpenSSL::PKey::RSA.new(2048)
      certificate = OpenSSL::X509::Certificate.new
      certificate.subject = certificate.issuer = OpenSSL::X509::Name.parse("/CN=127.0.0.1")
      certificate.not_before = Time.now - 60
      certificate.not_after = Time.now + 3600
      certificate.public_key = key
      File.write("#{@dir}/server.pem", key.to_pem + certificate.sign(key, "SHA256").to_pem, perm: 0o600)
      File.chown(owner, nil, "#{@dir}/server.pem")
      settings.map { |setting| setting.sub("CERTIFICATE", "#{@dir}/server.pem") }
    end

    def up?
      admin("SELECT 1;")
    rescue RuntimeError
      false
    end

    def run(*command, input: "", env: {}, **options)
      out, err, status = Open3.capture3(ENV.slice("PATH").merge(env), *command,
        stdin_data: input, chdir: "/", unsetenv_others: true, **options)
      status.success? ? out.force_encoding(Encoding::UTF_8).lines(chomp: true) : raise("#{command.first}: #{err}")
    end
  end

  class Postgresql < Server
    SCHEME = "postgresql"
    STOP = "QUIT"
    BIN = Dir.glob("/usr/lib/postgresql/*/bin").max_by { |path| path[/\d+/].to_i }

    def bin = self.class::BIN

    def admin(sql, database = "postgres") = run(*psql, "--host=#{@dir}", "--username=postgres", database, input: sql)

    def sql(database, sql) = run(*psql, url(database), input: sql)

    def create(database, sql = "") = admin("CREATE DATABASE #{database} OWNER app;").then { sql(database, sql) }

    def databases = admin("SELECT datname FROM pg_database ORDER BY 1;")

    def socket = "#{@dir}/.s.PGSQL.#{port}"

    def dump(database) = run("#{bin}/pg_dump", "--create", url(database)).grep_v(/\A\\(un)?restrict/)

    # Stays connected during the block, as a development server does.
    def in_use(database)
      IO.popen([*psql, url(database)], "r+") do |session|
        session.puts("SELECT 1;")
        session.gets
        yield
      end
    end

    private

    def psql = ["#{bin}/psql", "-XqAt", "--set=ON_ERROR_STOP=1", "--port=#{port}"]

    # PostgreSQL refuses to run as root.
    def start(settings)
      user = Process.euid.zero? ? Etc.getpwnam("postgres").then { |found| {uid: found.uid, gid: found.gid} } : {}
      File.chown(user[:uid], user[:gid], @dir)
      access = %w[--username=postgres --auth-local=trust --auth-host=scram-sha-256]
      run("#{bin}/initdb", "--no-sync", "--locale=C.UTF-8", *access, "#{@dir}/data", **user)
      settings = with_certificate(settings, user[:uid])
      File.write("#{@dir}/data/pg_hba.conf", "local all all trust\nhostssl all all all scram-sha-256\n") if settings.include?("ssl=on")
      flags = ["listen_addresses=127.0.0.1", "port=#{port}", "unix_socket_directories=#{@dir}", "fsync=off", *settings]
      Process.spawn("#{bin}/postgres", "-D", "#{@dir}/data", *flags.flat_map { ["-c", _1] },
        :chdir => "/", %i[out err] => "#{@dir}/log", **user)
    end

    def add_account = admin("CREATE ROLE app LOGIN CREATEDB PASSWORD $$#{PASSWORD}$$;")
  end

  class NewestPostgresql < Postgresql
    BIN = File.join(ENV.fetch("PACELINE_POSTGRESQL", "/opt/postgresql-18"), "bin")
  end

  class Mariadb < Server
    SCHEME = "mysql2"
    STOP = "KILL"

    def admin(sql, database = nil) = run("mariadb", *root, "--batch", "--skip-column-names", *database, input: sql)

    def sql(database, sql) = admin(sql, database)

    def create(database, sql = "") = admin("CREATE DATABASE #{database}; GRANT ALL ON #{database}.* TO app; USE #{database};\n#{sql}")

    def databases = admin("SHOW DATABASES;")

    def socket = "#{@dir}/socket"

    def dump(database) = run("mariadb-dump", *root, "--skip-comments", "--routines", "--databases", database)

    def in_use(database)
      IO.popen(["mariadb", *root, "--unbuffered", "--skip-column-names", database], "r+") do |session|
        session.puts("SELECT 1;")
        session.gets
        yield
      end
    end

    private

    def root = ["--no-defaults", "--socket=#{socket}", "--user=root", "--default-character-set=utf8mb4"]

    def start(settings)
      flags = ["--no-defaults", "--datadir=#{@dir}/data", "--innodb-log-file-size=8M", *("--user=root" if Process.euid.zero?)]
      run("mariadb-install-db", *flags, "--auth-root-authentication-method=normal", "--skip-test-db", env: {"TMPDIR" => @dir})
      Process.spawn("/usr/sbin/mariadbd", *flags, "--bind-address=127.0.0.1", "--port=#{port}", "--socket=#{socket}",
        "--tmpdir=#{@dir}", "--skip-name-resolve", "--character-set-server=utf8mb4", "--innodb-flush-log-at-trx-commit=0",
        *with_certificate(settings).map { "--#{_1}" }, %i[out err] => "#{@dir}/log")
    end

    def add_account
      admin("SET sql_mode = NO_BACKSLASH_ESCAPES; CREATE USER app IDENTIFIED BY '#{PASSWORD.gsub("'", "''")}';\n" \
        "GRANT ALL ON `paceline\\_%`.* TO app;")
    end
  end
end
