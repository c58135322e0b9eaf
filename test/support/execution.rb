# frozen_string_literal: true

require "json"

# One run of a program, with its output in files, so that it can be read while it runs.
class Execution
  # Only a hang takes this long, even on a loaded machine.
  PATIENCE = 900

  attr_reader :pid

  # Polls until the block gives a value, and returns that.
  def self.await(what, patience: PATIENCE)
    deadline = Paceline::Clock.now + patience
    until (value = yield)
      raise Minitest::Assertion, "Gave up waiting for #{what}" if Paceline::Clock.now > deadline

      sleep 0.02
    end
    value
  end

  # `stem` is where the output goes. The options are those of Process.spawn.
  def initialize(env, command, stem, **options)
    @command = command
    @stem = stem
    FileUtils.touch(["#{stem}.out", "#{stem}.err"])
    defaults = {in: File::NULL, out: "#{stem}.out", err: "#{stem}.err", pgroup: true, unsetenv_others: true}
    @pid = Process.spawn(env, *command, **defaults.merge(options))
    @waiter = Process.detach(pid)
    # Its own process group keeps it from the Ctrl-C that ends the tests.
    at_exit { signal("TERM") if running? }
  end

  def out = File.read("#{@stem}.out", encoding: "UTF-8")

  def err = File.read("#{@stem}.err", encoding: "UTF-8")

  def running? = @waiter.alive?

  # The exit status, or nil if a signal ended it.
  def status
    raise Minitest::Assertion, "It hangs: #{self}" unless @waiter.join(PATIENCE)

    @waiter.value.exitstatus
  end

  # Signals its process group, as a terminal does.
  def signal(name)
    Process.kill(name, -pid)
  rescue Errno::ESRCH
    nil
  end

  def json = (@json ||= JSON.parse(out))

  # One key of each variant in the JSON, as in `variants("metrics", "cpu_ms")`.
  def variants(*keys) = json.fetch("variants").map { |variant| variant.dig(*keys) }

  def primary = json.fetch("comparisons").select { |comparison| comparison["primary"] }

  # The messages by their code.
  def warnings = json.fetch("warnings").to_h { |warning| warning.values_at("code", "message") }

  def to_s = "#{@command.join(" ")}\n-- stdout\n#{out}\n-- stderr\n#{err}"
end
