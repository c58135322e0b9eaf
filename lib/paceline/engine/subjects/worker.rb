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
        super(program.variant, metric: program.workshop.plan.reported, iterations: iterations, endpoint: endpoint)
      end

      # A variable that lets a worker find `abprof`.
      #
      #: (Hash[String, String]) -> Hash[String, String]
      def self.with_library(env) = env.merge("RUBYLIB" => [*env["RUBYLIB"].to_s.split(":"), LIBRARY].join(":"))

      #: () -> Sandbox::Launch
      def launch = program.launch

      #: () -> Hash[String, untyped]
      def facts = program.facts

      #: () -> void
      def prepare
        program.try do |env|
          conversation = converse(env)
          note(conversation.ask(1))
        ensure
          conversation&.close
        end
      end

      #: () -> String
      def log = program.workshop.plan.secrets.scrub(Sandbox::Log.new(log_path).abridged(App::LOG_BYTES))

      private

      #: (Experiment::Round::Key) -> Conversation
      def spawn_for(round) = converse(program.environment(round))

      # What a worker does once for each batch is shared out over iterations whose number differs between variants.
      #
      #: () -> Array[[String, String]]
      def notes
        return [] if @fixed || reports || @iterations < 8 || (1..3).any? { conversation.ask(1).seconds < @batch_seconds / 3 }

        [["batch_overhead", "One iteration takes #{name} nearly as long as many. Have it do its work N times, or fix N with --iterations."]]
      end

      #: () -> String
      def log_path = File.join(program.channel.folder, "log")

      #: (Hash[String, String]) -> Conversation
      def converse(env)
        File.write(log_path, "")
        Conversation.new(name, program.workshop.plan.settings.timeout) do |input, output|
          program.workshop.workspace.spawn(program.words, env: Worker.with_library(env), dir: program.dir, log: log_path,
            pipes: {0 => input, 1 => output})
        end
      end
    end
  end
end
