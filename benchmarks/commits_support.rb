# frozen_string_literal: true

require_relative "support"

# Repositories whose commits are slower by a known share, for the gate, `history` and `bisect`.
module Planted
  # The command does a fixed amount of CPU work, which a busy machine slows down. With WORK=sleep it only waits.
  COMMAND = ["--command", (ENV["WORK"] == "sleep") ? "sh wait.sh" : "awk -f work.awk"].freeze
  FLAGS = ENV["FLAGS"].to_s.split.freeze
  JOBS = Integer(ENV.fetch("JOBS", 1))
  STEPS = 300_000
  WAIT = 0.5

  # The forum works on after each request for a share of the CPU time that the request took.
  MIDDLEWARE = <<~RUBY
    share = File.read(File.join(__dir__, "share")).to_f
    now = -> { Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) }
    use(Struct.new(:app) do
      define_method(:call) do |env|
        began = now.call
        app.call(env).tap do
          stop = began + (now.call - began) * (1 + share)
          nil while now.call < stop
        end
      end
    end)
  RUBY

  # A small app that counts for some milliseconds. It makes no garbage, whose cost would not grow evenly with the share.
  SMALL_APP = <<~RUBY
    steps = (600_000 * (1 + File.read(File.join(__dir__, "share")).to_f)).round
    run(lambda do |_|
      step = 0
      step += 1 while step < steps
      [200, {"content-type" => "text/plain"}, [step.positive?.to_s]]
    end)
  RUBY

  module_function

  # The block's value for each of RUNS tries, JOBS of them at a time.
  def tries(usual)
    queue = Queue.new(0...Integer(ENV.fetch("RUNS", usual))).close
    jobs = Array.new(JOBS) { Thread.new { Enumerator.produce { queue.pop }.lazy.take_while(&:itself).map { yield _1 }.to_a } }
    jobs.flat_map(&:value)
  end

  # Gives the block a repository with a commit for each share, and the commits' ids.
  def repository(subject, shares)
    Dir.mktmpdir do |dir|
      repo = File.join(dir, "repo").tap { FileUtils.mkdir(_1) }
      copy_forum(repo) if subject == :forum
      File.write("#{repo}/config.ru", SMALL_APP) if subject == :app
      git(repo, "init", "--quiet")
      yield repo, shares.each_with_index.map { |share, index| commit(repo, share, index) }
    end
  end

  def copy_forum(repo)
    Benchmarks.copy_forum(repo)
    File.write("#{repo}/config.ru", File.read("#{repo}/config.ru").sub(/^run /) { "#{MIDDLEWARE}run " })
  end

  def commit(repo, share, index)
    File.write("#{repo}/share", "#{share}\n")
    File.write("#{repo}/work.awk", "# Commit #{index}\nBEGIN { for (i = 0; i < #{(STEPS * (1 + share)).round}; i++) sum += i }\n")
    File.write("#{repo}/wait.sh", "exec sleep #{(WAIT * (1 + share)).round(5)}\n")
    git(repo, "add", "--all")
    git(repo, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com", "commit", "--quiet", "--message", "Commit #{index}")
    git(repo, "rev-parse", "HEAD").chomp
  end

  def git(repo, *arguments) = IO.popen(["git", "-C", repo, *arguments], &:read).tap { abort "git #{arguments.first} failed" unless $?.success? }

  # The JSON result of a real command, in a folder of its own, with its exit status and seconds.
  def paceline(*arguments, release: false)
    Dir.mktmpdir do |dir|
      began = Paceline::Clock.now
      log = File.join(dir, "log")
      command = [*Benchmarks.executable(release: release), *arguments, "--format", "json"]
      output = IO.popen(command, chdir: dir, err: log, &:read)
      abort "#{command.join(" ")} failed:\n#{File.read(log)}" unless [0, 1].include?($?.exitstatus)

      JSON.parse(output).merge("status" => $?.exitstatus, "seconds" => Paceline::Clock.now - began)
    end
  end

  def median(results, &) = Paceline::Stats::Summary.median(results.map(&).map(&:to_f))

  def extent(results) = format("median %.0f rounds and %.0f s", median(results) { _1["rounds"] }, median(results) { _1["seconds"] })
end
