# frozen_string_literal: true

# A subject whose timings are exact. It moves a made-up clock, and never waits.
class MadeUpSubject < Paceline::Experiment::Subject
  Time = Struct.new(:now)

  # One request of a slice. `tail` is the milliseconds of work after its response.
  Reply = Struct.new(:ms, :endpoint, :status, :redirected, :body, :tail, :url, keyword_init: true)

  attr_reader :name, :cpu_seconds

  # The block is given the slice, the round's index and the slices since the boot. It answers with milliseconds, a Reply's fields or a list of those.
  def initialize(name, time, events, &replies)
    @name = name
    @time = time
    @events = events
    @replies = replies
    @cpu_seconds = 0.0
    @tail = 0.0
  end

  def start(round)
    @round = round.index
    @served = 0
    @events << [:start, name, @round]
  end

  def perform(slice, &)
    @events << [:perform, name, @round, slice]
    replies = replies(slice)
    samples = replies.map { |reply| sample(reply, slice) }
    @tail = replies.sum { |reply| reply.tail.to_f } / 1000
    Paceline::Load::Work.new(samples, seconds: samples.sum(&:seconds), done: samples.count(&:ok?).to_f,
      answer: replies.last.body || "ok", url: replies.first.url, again: (-> { replies(slice).last.body } if replies.first.url))
  end

  def spare = MadeUpSubject.new(name, @time, @events, &@replies)

  def settle(_quiet) = spend(@tail).tap { @tail = 0.0 }

  def observe
    facts = {"ruby" => "3.4.1", "jit" => "off", "allocator" => "glibc", "server" => "puma", "workers" => 1, "threads" => 3}
    Paceline::Experiment::Observation.new(facts: facts, counters: {}, startup: 1.0, memory_mb: 100.0, notes: [],
      restless: false)
  end

  def stop = @events << [:stop, name, @round]

  def log = "#{name} booted\n"

  private

  def replies(slice)
    [@replies.call(slice, @round, @served += 1)].flatten.map { |reply| Reply.new(**(reply.is_a?(Hash) ? reply : {ms: reply})) }
  end

  def spend(seconds)
    @time.now += seconds
    @cpu_seconds += seconds
    seconds
  end

  def sample(reply, slice)
    Paceline::Load::Sample.new(reply.endpoint || 0, slice.phase, @time.now, spend(reply.ms / 1000.0)).tap do |sample|
      sample.status = reply.status || 200
      sample.redirected = reply.redirected || false
      sample.bytes = reply.body.to_s.bytesize
      sample.fail(:status, "GET / gave status #{sample.status}") if sample.status >= 400
    end
  end
end
