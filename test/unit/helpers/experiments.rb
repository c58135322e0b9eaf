# frozen_string_literal: true

require "minitest/mock"
require "stringio"
require_relative "made_up_subject"
require_relative "plans"

# Runs the real experiment loop on made-up subjects, into a real run folder.
module Experiments
  include Plans

  DEFAULTS = {seed: "1", warmup: "4", round_time: "300ms", path: %w[/a /b]}.freeze

  def events = (@events ||= [])

  def progress = (@progress ||= StringIO.new)

  # Each variant is a name, with its milliseconds or a block for MadeUpSubject. No `rounds` means until decided.
  def experiment(variants, old_boots: false, **flags)
    @old_boots = old_boots
    time = MadeUpSubject::Time.new(0.0)
    planned = plan(**DEFAULTS.merge(flags).compact, variant: variants.keys)
    subjects = variants.map do |name, replies|
      MadeUpSubject.new(name, time, events, &(replies.is_a?(Proc) ? replies : proc { replies }))
    end
    on_a_calm_machine(time) { run_rounds(planned, subjects) }
    result
  end

  def result = Paceline::Report::Result.new(Paceline::Run::Folder.new(@writer.dir))

  # Milliseconds that differ from round to round by a share of `spread`, up and down in turn.
  def wobbling(milliseconds, spread = 0.002) = proc { |_, round| milliseconds * (1 + spread * (-1)**round) }

  def comparison(result, metric = "mean_ms")
    result.to_h["comparisons"].find { |found| found["metric"] == metric && found["endpoint"].nil? }
  end

  # Changes what each round recorded, and gives the result of that.
  def rewrite_rounds
    Dir.glob("#{@writer.dir}/rounds/*/round.json").each do |path|
      record = JSON.parse(File.read(path))
      yield record, record["variants"].last
      File.write(path, JSON.generate(record))
    end
    result
  end

  private

  # The real machine's clock, cores and CPU quota stay out of the figures.
  def on_a_calm_machine(time, &rounds)
    Paceline::Clock.stub(:now, -> { time.now }) do
      Paceline::Host::Pressure.stub(:new, Paceline::Host::Pressure.new(tmp)) do
        Paceline::Sandbox::Cores.stub(:allowed, []) { rounds.call }
      end
    end
  end

  def run_rounds(planned, subjects)
    settings = @old_boots ? planned.settings.with(old_boots: true) : planned.settings
    @writer = Paceline::Run::Writer.new(Dir.mktmpdir("run", tmp), planned.secrets)
    @writer.begin("compare", planned.to_h)
    budget = Paceline::Experiment::Budget.new(settings.budget)
    policy = settings.rounds ? Paceline::Experiment::FixedRounds.new(settings.rounds) : Paceline::Experiment::UntilDecided.new(budget)
    Paceline::Experiment::Runner.new(subjects, settings, @writer, Paceline::Experiment::Progress.new(progress)).run(policy)
    @writer.amend("ending" => {"status" => "done"})
  end
end
