# frozen_string_literal: true

# One matrix on a cluster, in made-up time. The stopping policy and the statistics are Paceline's own.
class Simulation
  VARIANTS = 24

  # With a wide spread two close rivals may never be told apart.
  MOST_ROUNDS = 60

  # The true changes lie evenly between these.
  CHANGES = -0.15..0.15

  # Seconds for each variant in each measured round, to prepare the app and to get a job there and back; and the rounds' spread.
  Costs = Struct.new(:variants, :preparing, :dispatching, :spread) do
    def to_s
      format("%.1f s a variant and round, %.1f s to prepare, %.1f s to dispatch, spread %.1f%%",
        variants.sum / variants.size, preparing, dispatching, spread * 100)
    end
  end

  Job = Struct.new(:ends_at, :times)

  # A run that is kept in memory.
  class Run < Paceline::Run::Folder
    def initialize(names)
      settings = {"metric" => "mean_ms", "margin" => 0.02, "confidence" => 0.95}
      variants = names.map { |name| {"name" => name} }
      @plan = {"settings" => settings, "variants" => variants, "scenario" => {"endpoints" => ["all"]}}
      @rounds = []
    end

    def add(values)
      series = values.transform_values { |value| [{"mean_ms" => value}] }
      @head = Paceline::Run::Head.new({"plan" => @plan, "series" => series})
      rounds.concat(Paceline::Run::Series.new(self).rounds)
    end
  end

  # No request fails here, and looking for failures would take most of the time.
  class Result < Paceline::Report::Result
    def doubt(_comparison) = nil
  end

  NO_BUDGET = Object.new.tap { |budget| def budget.rounds_left(_) = Paceline::Stats::Judge::HORIZON }

  def self.summary(costs, nodes, repeats)
    seconds, counted, started = Array.new(repeats) { |seed| new(costs, nodes, seed).run }.transpose.map { |all| all.sort[all.size / 2] }
    format("%2d nodes: %.1f min %s, %d rounds counted of %d started (medians of %d)",
      nodes, seconds / 60, (counted < MOST_ROUNDS) ? "to the verdict" : "without a verdict", counted, started, repeats)
  end

  def initialize(costs, nodes, seed)
    @costs = costs
    @nodes = nodes
    @random = Random.new(seed)
    @truth = Array.new(VARIANTS) { |index| ["v#{index}", index.zero? ? 1.0 : 1 + @random.rand(CHANGES)] }.to_h
    @jobs = []
    @now = 0.0
  end

  # As Fleet::Dispatcher does it: a free node takes the next round, up to twice as many ahead as there are nodes.
  def run
    policy = Paceline::Experiment::UntilDecided.new(NO_BUDGET)
    run = Run.new(@truth.keys)
    dropped = []
    (0..).each do |counted|
      loop do
        break if @jobs[counted] && @jobs[counted].ends_at <= @now

        @jobs << job(dropped) while running.size < @nodes && @jobs.size < counted + 2 * @nodes
        @now = running.map(&:ends_at).min
      end
      run.add(@jobs[counted].times)
      result = Result.new(run)
      dropped = policy.dropped(result)
      return [@now, counted + 1, @jobs.size] if policy.rounds_left(result).zero? || counted + 1 == MOST_ROUNDS
    end
  end

  private

  def running = @jobs.select { |job| job.ends_at > @now }

  def job(dropped)
    values = @truth.except(*dropped).transform_values { |time| time * Math.exp(gaussian * @costs.spread / Math.sqrt(2)) }
    Job.new(@now + @costs.dispatching + @costs.preparing + values.size * @costs.variants.sample(random: @random), values)
  end

  def gaussian = Math.sqrt(-2 * Math.log(1 - @random.rand)) * Math.cos(2 * Math::PI * @random.rand)
end
