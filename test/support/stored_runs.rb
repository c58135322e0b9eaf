# frozen_string_literal: true

require "paceline"

# Writes run folders of made-up, seeded requests, to have reports of any shape and size.
class StoredRuns
  Run = Paceline::Run

  SETTINGS = {"users" => 1, "margin" => 0.02, "confidence" => 0.95, "seed" => 1, "metric" => "mean_ms"}.freeze
  OBSERVED = {"ruby" => "3.4.1", "jit" => "off", "allocator" => "glibc", "server" => "puma", "workers" => 1, "threads" => 3}.freeze
  WARMUP = 40

  # Three JITs by three allocators, each with its knobs and its milliseconds.
  def self.matrix
    jits = {"off" => 40, "yjit" => 30, "zjit" => 36}
    jits.to_a.product({"glibc" => 1, "jemalloc" => 0.94, "mimalloc" => 1.07}.to_a).to_h do |(jit, time), (allocator, factor)|
      ["jit=#{jit},allocator=#{allocator}", {ms: time * factor, knobs: {"jit" => jit, "allocator" => allocator}}]
    end
  end

  def initialize(dir, endpoints: ["GET /a", "GET /b"], requests: 60, focus: nil)
    @focus = focus
    @writer = Run::Writer.new(dir, Paceline::Secrets.new)
    @endpoints = endpoints
    @requests = requests
    @random = Random.new(1)
  end

  # Variants are names, each with its milliseconds or with `ms:` and `knobs:`. The block may add to a variant's record.
  # A variant's `factors:` takes the round's number, and gives a factor for each endpoint's time.
  def write(variants, rounds: 6, command: "compare", plan: {}, head: {}, &more)
    variants = variants.transform_values { |value| value.is_a?(Hash) ? value : {ms: value, knobs: {}} }
    @writer.begin(command, {"settings" => SETTINGS, "variants" => variants.map { |name, own| {"name" => name, "knobs" => own[:knobs]} },
                            "scenario" => {"endpoints" => @endpoints}}.merge(plan))
    (1..rounds).each { |index| write_round(index, variants, more) }
    @writer.amend({"ending" => {"status" => "done"}}.merge(head))
    Paceline::Report::Result.of(Run::Folder.new(@writer.dir))
  end

  private

  def write_round(index, variants, more)
    round = @writer.round(index)
    records = variants.each_with_index.map do |(name, own), place|
      seconds = write_log(round.requests(place), own[:ms] * @random.rand(0.995..1.005), own[:factors]&.call(index))
      write_extra(round.requests(place, extra: true), own, index) if @focus
      record(name, place, seconds).merge(more&.call(index).to_h)
    end
    round.finish({"index" => index, "seconds" => 10.0, "variants" => records})
  end

  # The endpoint in `focus` gets extra requests.
  def write_extra(log, own, round)
    seconds = own[:ms] / 1000.0 * (own[:factors] ? own[:factors].call(round)[@focus] : 1)
    20.times { log << Paceline::Load::Sample.new(@focus, :timed, Paceline::Clock.now, seconds).tap { |sample| sample.status = 200 } }
  end

  # All variants get the same draws, as twins do. Gives the seconds of the timed requests.
  def write_log(log, milliseconds, factors)
    draws = Random.new(2)
    start = Paceline::Clock.now
    (-WARMUP...@requests).sum do |index|
      endpoint = index % @endpoints.size
      cold = index.negative? ? 1 + 3.0 / (index + WARMUP + 1) : 1
      seconds = milliseconds / 1000.0 * cold * (0.6 + 0.2 * (endpoint % 3) - 0.3 * Math.log(1 - draws.rand))
      seconds *= factors[endpoint] if factors
      log << Paceline::Load::Sample.new(endpoint, index.negative? ? :warmup : :timed, start += seconds, seconds).tap { |sample| sample.status = 200 }
      index.negative? ? 0 : seconds
    end
  end

  def record(name, place, seconds)
    memory = (100.0 + 12 * place) * @random.rand(0.995..1.005)
    {"name" => name, "observed" => OBSERVED, "file" => place + 1, "group" => 0, "notes" => [], "twins" => {},
     "done" => @requests, "busy_s" => seconds, "wall_s" => seconds, "working_cpu_s" => seconds * 0.9,
     "warmup_requests" => WARMUP, "warmup_s" => seconds * 1.3 * WARMUP / @requests, "startup_s" => @random.rand(2.0..2.1),
     "memory_mb" => memory, "minor_gcs" => 4, "major_gcs" => 1, "gc_ms" => 30 + place, "allocations" => 5000 * @requests,
     "timeline" => [[4, memory * 0.8, 10, 2, 100], [WARMUP, memory * 0.95, 12, 2, 120], [WARMUP + @requests, memory, 16, 3, 150 + place]]}
  end
end
