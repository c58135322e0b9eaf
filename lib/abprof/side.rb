# frozen_string_literal: true

module ABProf
  # An ABProcess as a subject of Paceline's rounds. Each round starts and burns in a new worker.
  class Side < Paceline::Experiment::Subject
    attr_reader :name #: String

    # The samples of the latest round.
    attr_reader :samples #: Array[Float]

    # @rbs @process: ABProcess
    # @rbs @burnin: Integer
    # @rbs @batch: Integer

    #: (String, ABProcess, burnin: Integer, batch: Integer) -> void
    def initialize(name, process, burnin:, batch:)
      @name = name
      @process = process
      @burnin = burnin
      @batch = batch
      @samples = []
    end

    #: (Paceline::Experiment::Round::Key)
    #    { (Paceline::Load::Sample, Paceline::Load::Exchange) -> void } -> void
    def start(round)
      @samples = []
      @process.run_iters(@burnin) if @burnin.positive?
    end

    #: (Paceline::Load::Slice) ?{ () -> Paceline::Load::RequestLog } -> Paceline::Load::Work
    def perform(slice, &)
      samples.concat(@process.run_iters(@batch))
      Paceline::Load::Work.new([], seconds: 0.0, done: 1.0)
    end

    #: () -> void
    def stop = @process.quit
  end
end
