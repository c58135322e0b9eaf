# frozen_string_literal: true

require "support/end_to_end"
require "pty"

# Presses Tab in real shells. There `paceline` is a function that notes the words that it gets.
class CompletionTest < EndToEnd
  TYPED = {
    "bis\t" => "bisect", "compare --fail-i\t3%" => "compare --fail-if-slower 3%", "compare --vary allo\tglibc" => "compare --vary allocator=glibc",
    "bench --format mark\t" => "bench --format markdown", "help hist\t" => "help history", "check --config my-co\t" => "check --config my-config.yml",
    "compare --vary j\ty\t" => "compare --vary jit=yjit", "compare --vary jit=o\t,y\t" => "compare --vary jit=off,yjit",
    "compare --vary preload=on,\t" => "compare --vary preload=on,off", "compare --vary=server=puma,uni\t" => "compare --vary=server=puma,unicorn",
    "bench --set gc=out\t--format=js\t" => "bench --set gc=out_of_band --format=json", "compare --vary ref=tru\t,fea\t" => "compare --vary ref=trunk,feature/cart",
    "compare --variant new:j\ty\t,ref=v1\t" => "compare --variant new:jit=yjit,ref=v1.0", "compare --vary ref=cost\t" => "compare --vary ref=cost-$USD",
    "compare --vary rubyopt=my-co\t" => "compare --vary rubyopt=my-config.yml", "completion z\t" => "completion zsh"
  }.freeze

  def test_bash = assert_completes("bash", "--norc", "--noprofile")

  def test_zsh = assert_completes("zsh", "--no-rcs")

  def test_another_shell_is_refused
    assert_includes paceline("completion", "fish", status: 2).err, "bash or zsh"
  end

  private

  def assert_completes(shell, *flags)
    skip "There is no #{shell}; .ci/install installs it" unless system(shell, "-c", "true")
    write("my-config.yml")
    git = ["git", "-C", tmp, "-c", "user.name=Test", "-c", "user.email=test@example.com"]
    [%w[init -q -b trunk], %w[commit -q --allow-empty -m First], %w[branch feature/cart], %w[branch cost-$USD], %w[tag v1.0]].each { system(*git, *_1, exception: true) }
    write("setup", %(#{paceline("completion", shell).out}paceline() { echo "$*" >> "$JOURNAL"; }\necho ready >> "$JOURNAL"\n))
    PTY.spawn(environment.merge("HOME" => tmp, "TERM" => "xterm"), shell, *flags, "-i", chdir: tmp) do |screen, keys, pid|
      ["source setup", *TYPED.keys.map { "paceline #{_1}" }].each_with_index do |line, index|
        keys.print("#{line}\n")
        Execution.await("#{shell} to run #{line.inspect}", patience: 60) { screen.read_nonblock(65_536, exception: false) && journal.size > index }
      end
    ensure
      Process.kill("KILL", pid) && Process.wait(pid)
    end
    assert_equal TYPED.values, journal.drop(1).map { _1.join(" ") }
  end
end
