# frozen_string_literal: true

module Paceline
  module Subjects
    # One variant of a program that speaks ABProf's line protocol.
    class Worker < Batches
      # Where `require "abprof"` finds the worker's side, also without the gem.
      LIBRARY = File.expand_path("../../..", __dir__.to_s)

      attr_reader :program #: Program

      #: (Program, ?iterations: Integer?, ?endpoint: Integer) -> void
      def initialize(program, iterations: nil, endpoint: 0)
        @program = program
        metric = program.workshop.plan.reported
        super(program.variant, metric: metric, iterations: iterations, endpoint: endpoint)
      end

      # Adds `abprof` to the load path in that environment.
      #
      #: (Hash[String, String]) -> Hash[String, String]
      def self.with_library(env)
        env.merge("RUBYLIB" => [*env["RUBYLIB"].to_s.split(":"), LIBRARY].join(":"))
      end

      #: () -> Sandbox::Launch
      def launch = program.launch

      #: () -> Hash[String, untyped]
      def facts = program.facts

      #: () -> void
      def prepare
        program.try do |env|
          connection = connect(env)
          note(connection.ask(1))
        ensure
          connection&.close
        end
      end

      #: () -> String
      def log
        text = Sandbox::Log.new(log_path).abridged(App::LOG_BYTES)
        program.workshop.plan.secrets.scrub(text)
      end

      private

      #: (Experiment::Round::Key) -> WorkerConnection
      def spawn_for(round) = connect(program.environment(round))

      # Warns of work that is done once per batch. It would be divided by the number of
      # iterations, and that number differs between variants.
      #
      #: () -> Array[[String, String]]
      def notes
        return [] if @fixed || reports || @iterations < 8
        return [] if 3.times.any? { connection.ask(1).seconds < @batch_seconds / 3 }

        [["batch_overhead", "One iteration takes #{name} nearly as long as many. " \
          "Have it do its work N times, or fix N with --iterations."]]
      end

      #: () -> String
      def log_path = File.join(program.channel.folder, "log")

      #: (Hash[String, String]) -> WorkerConnection
      def connect(env)
        File.write(log_path, "")
        WorkerConnection.new(name, program.workshop.plan.settings.timeout) do |input, output|
          program.workshop.workspace.spawn(program.words, env: Worker.with_library(env),
            dir: program.dir, log: log_path, pipes: {0 => input, 1 => output})
        end
      end
    end
  end
end
