# frozen_string_literal: true

# Runs each load tool. The CPU time is that of its whole process, from its start to its printed result.
module Tools
  Run = Struct.new(:requests, :cpu, :errors, :p50, :p99, :memory_mb, :disk, keyword_init: true) do
    def microseconds = cpu * 1e6 / requests
  end
  MILLISECONDS = {"us" => 0.001, "ms" => 1.0, "s" => 1000.0}.freeze

  module_function

  def paceline(url, users, seconds, *more)
    Dir.mktmpdir do |dir|
      output, cpu, memory_mb = timed(RbConfig.ruby, File.join(Benchmarks::ROOT, "bin/paceline"), "load", url, "--users", users,
        *(["--duration", seconds] if seconds), *more, "--format", "json", "--out", "#{dir}/run")
      found = JSON.parse(output)["variants"].first
      Run.new(requests: found["requests"], errors: found["errors"], cpu: cpu, p50: found.dig("metrics", "p50_ms"),
        p99: found.dig("metrics", "p99_ms"), memory_mb: memory_mb,
        disk: Dir.glob("#{dir}/run/**/*.*").sum { |path| File.size(path) })
    end
  end

  def wrk(url, users, seconds)
    output, cpu = timed("wrk", "-t1", "-c#{users}", "-d#{seconds}", "--latency", url)
    p50, p99 = [50, 99].map { |percent| output.match(/ #{percent}% +([\d.]+)(\w+)/).then { |time| time[1].to_f * MILLISECONDS[time[2]] } }
    Run.new(requests: output[/(\d+) requests in/, 1].to_i, cpu: cpu, p50: p50, p99: p99)
  end

  def hey(url, users, seconds)
    output, cpu = timed("hey", "-c", users, "-z", "#{seconds}s", url)
    Run.new(requests: output[/\[200\]\s+(\d+)/, 1].to_i, cpu: cpu)
  end

  def ab(url, users, seconds)
    output, cpu = timed("ab", "-q", "-k", "-c", users, "-t", seconds, "-n", 2_000_000, url)
    Run.new(requests: output[/Complete requests:\s+(\d+)/, 1].to_i, cpu: cpu)
  end

  def k6(url, users, seconds, forms)
    output, cpu = timed("k6", "run", "--no-usage-report", "--quiet", "--address", "", "--vus", users, "--duration", "#{seconds}s",
      "-e", "URL=#{url}", "-e", "FORMS=#{forms}", "#{__dir__}/scenario.js")
    Run.new(requests: output[/(\d+) requests/, 1].to_i, cpu: cpu)
  end

  def timed(*command)
    children = -> { Process.times.then { |times| times.cutime + times.cstime } }
    before = children.call
    output, memory_mb = Bundler.with_original_env { IO.popen(command.map(&:to_s)) { |pipe| watch(pipe) } }
    abort "#{command.join(" ")} failed:\n#{output}" unless $?.success?

    [output, children.call - before, memory_mb]
  end

  # The output, and the peak of memory as last seen, at most 50 ms before the end.
  def watch(pipe)
    reader = Thread.new { pipe.read }
    peak = 0
    peak = [peak, File.read("/proc/#{pipe.pid}/status")[/VmHWM:\s*(\d+)/, 1].to_i].max until reader.join(0.05)
    [reader.value, peak / 1024.0]
  end
end
