# frozen_string_literal: true

require "fileutils"
require "json"
require "securerandom"

# A real Nomad server and two clients, which bind only to loopback and look for nothing outside it.
class NomadCluster
  PROGRAM = ENV.fetch("PATH").split(":").push("/opt/nomad/bin").map { |dir| File.join(dir, "nomad") }.find { |path| File.executable?(path) }
  CLIENTS = %w[one two].freeze

  # As root, Nomad would rearrange the machine's cgroups.
  UNPRIVILEGED = Process.euid.zero? ? %w[unshare --user --map-user=65534 --map-group=65534] : []

  # What Paceline needs to reach it.
  attr_reader :env

  # Tasks inherit `task_env`. With `secure`, the API wants TLS, a client certificate and a token.
  def initialize(dir, task_env, secure: false)
    raise "There is no nomad. Run .ci/install.d/nomad." unless PROGRAM

    @dir = dir
    @task_env = task_env
    @secure = secure
    @pids = {}
    @ports = Hash.new { |ports, name| ports[name] = %w[http rpc serf].to_h { |kind| [kind, Paceline::Sandbox::Port.unused] } }
    @env = {"NOMAD_ADDR" => "http#{"s" if secure}://127.0.0.1:#{@ports["server"]["http"]}"}
  end

  def start
    FileUtils.mkdir_p(@dir)
    make_certificates if @secure
    spawn("server", server)
    await("its server") { api.get("status/leader").to_s.include?(":") }
    await("its token") { env["NOMAD_TOKEN"] = JSON.parse(nomad("acl", "bootstrap", "-json")).fetch("SecretID") } if @secure
    CLIENTS.each { |name| spawn(name, client) }
    await("its clients") { api.get("nodes").count { |node| node["Status"] == "ready" && node.dig("Drivers", "raw_exec", "Healthy") } == 2 }
    self
  end

  def api = Paceline::Fleet::Nomad.new(env)

  def jobs = api.get("jobs").map { |job| job["ID"] }

  # As when its machine is lost: the agent and its tasks end at once.
  def kill(name)
    pid = @pids.delete(name) or return
    Process.kill("KILL", pid)
    Process.wait(pid)
    sleep 0.05 while processes(name).each { |left| Paceline::Sandbox::Watchdog.signal("KILL", [left]) }.any?
  end

  def stop = @pids.keys.reverse_each { |name| kill(name) }

  private

  def mark(name) = "#{@token ||= SecureRandom.hex(8)}-#{name}"

  # All that an agent starts inherits its mark.
  def processes(name)
    Dir.glob("[0-9]*", base: "/proc").map(&:to_i).select do |pid|
      File.binread("/proc/#{pid}/environ").include?("TEST_AGENT=#{mark(name)}\0")
    rescue SystemCallError
      false
    end
  end

  def spawn(name, own)
    config = File.join(@dir, "#{name}.json")
    File.write(config, JSON.generate(common(name).merge(own)))
    environment = @task_env.merge("TEST_AGENT" => mark(name), "NODE" => name, "CHECKPOINT_DISABLE" => "1")
    @pids[name] = Process.spawn(environment, *UNPRIVILEGED, PROGRAM, "agent", "-config", config,
      :chdir => @dir, :in => File::NULL, %i[out err] => File.join(@dir, "#{name}.log"), :unsetenv_others => true)
  end

  def common(name)
    {
      name: name, data_dir: File.join(@dir, name, "data"), bind_addr: "127.0.0.1", ports: @ports[name], log_level: "WARN",
      advertise: @ports[name].transform_values { |port| "127.0.0.1:#{port}" }, disable_update_check: true,
      consul: {auto_advertise: false, server_auto_join: false, client_auto_join: false}, vault: {enabled: false}, acl: {enabled: @secure}
    }
  end

  # A lost client is to be noticed within seconds.
  def server
    tls = {http: true, verify_https_client: true, ca_file: "nomad-agent-ca.pem", cert_file: "global-server-nomad.pem", key_file: "global-server-nomad-key.pem"}
    {server: {enabled: true, bootstrap_expect: 1, min_heartbeat_ttl: "1s", heartbeat_grace: "6s"}, tls: (tls if @secure)}.compact
  end

  def client
    options = {"driver.allowlist" => "raw_exec", "fingerprint.denylist" => "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"}
    {
      client: {enabled: true, servers: ["127.0.0.1:#{@ports["server"]["rpc"]}"], network_interface: "lo", cpu_total_compute: 2000,
               gc_disk_usage_threshold: 100, gc_inode_usage_threshold: 100, options: options},
      plugin: {raw_exec: {config: {enabled: true}}}
    }
  end

  def make_certificates
    [%w[ca create], %w[cert create -server], %w[cert create -cli]].each { |words| nomad("tls", *words) }
    files = {"NOMAD_CACERT" => "nomad-agent-ca.pem", "NOMAD_CLIENT_CERT" => "global-cli-nomad.pem", "NOMAD_CLIENT_KEY" => "global-cli-nomad-key.pem"}
    env.merge!(files.transform_values { |name| File.join(@dir, name) }, {"NOMAD_TLS_SERVER_NAME" => "server.global.nomad"})
  end

  def nomad(*words)
    IO.popen([env.merge("CHECKPOINT_DISABLE" => "1"), PROGRAM, *words, {chdir: @dir, err: %i[child out], unsetenv_others: true}], &:read)
  end

  def await(what)
    deadline = Paceline::Clock.now + 300
    until Paceline::Clock.now > deadline || @pids.reject! { |_, pid| Process.wait(pid, Process::WNOHANG) }
      begin
        return if yield
      rescue Paceline::Error, JSON::ParserError
        nil
      end
      sleep 0.2
    end
    raise "Nomad did not start #{what}:\n#{Dir.glob("#{@dir}/*.log").map { |path| File.read(path) }.join}"
  end
end
