# frozen_string_literal: true

require "shellwords"
require "tmpdir"

module Paceline
  module Fleet
    # Runs the rounds of an experiment on Nomad. Each job is a shard of one round.
    class Cluster
      # The share of the smallest node's memory that a job asks for.
      # Nomad ends a task that takes more than it asked for.
      MEMORY = 0.75

      # @rbs @placement: Placement
      # @rbs @invocation: Run::Invocation
      # @rbs @plan: Plan::Experiment
      # @rbs @progress: Experiment::Progress
      # @rbs @nomad: Nomad
      # @rbs @source: Source
      # @rbs @nodes: Integer
      # @rbs @memory_mb: Integer

      #: (Placement, Plan::Experiment, Run::Invocation, Experiment::Progress) -> void
      def initialize(placement, plan, invocation, progress)
        @placement = placement
        @plan = plan
        @invocation = invocation
        @progress = progress
        bundled = invocation.name == "suite" && !invocation.argument
        source = placement.source || (bundled ? "installed" : "git")
        @source = Source.new(source, NodeCommand.dir(plan))
        @nomad = Nomad.new
        count_nodes(placement.nodes)
      end

      # Refuses, before anything is stored, a command that the nodes could not run.
      #
      #: () -> void
      def check = assignment(NodeCommand.typed(@invocation, @plan), @plan.variants)

      # Runs the command as it was typed.
      #
      #: (Run::Writer, Experiment::Runner::_Policy) -> void
      def run(writer, policy)
        typed = NodeCommand.typed(@invocation, @plan)
        run_rounds(assignment(typed, @plan.variants), @plan.settings, writer, policy)
      end

      # Runs an experiment of a search. The run's plan must list these variants, in this order.
      # Idle nodes measure rounds ahead, up to the settings' `rounds`. With a ceiling, the nodes
      # stop a variant that takes more memory. The block is called often while rounds are awaited.
      #
      #: (Array[Plan::Variant], Plan::Settings, Run::Writer, Experiment::Runner::_Policy,
      #    ?ceiling_mb: Float?) ?{ () -> void } -> void
      def compare(variants, settings, writer, policy, ceiling_mb: nil, &waiting)
        typed = NodeCommand.comparison(@invocation, @plan, variants, settings)
        typed = typed.with("ceiling_mb" => ceiling_mb&.to_s)
        base = assignment(typed, variants).with_variant_names(variants.map(&:name))
        run_rounds(base, settings, writer, policy, &waiting)
      end

      private

      #: (Integer?) -> void
      def count_nodes(most)
        ready = Node.list(@nomad.get("nodes", {"resources" => "true"})).select(&:usable?)
        if ready.empty?
          raise Error.new("#{@nomad} has no ready node with the raw_exec driver in its default " \
            "pool.", code: :cluster_failed, remedy: "Enable it in the clients' config.")
        end

        @nodes = [ready.size, most].compact.min.to_i
        @memory_mb = (ready.map(&:free_mb).min.to_i * MEMORY).floor
      end

      #: (Assignment, Plan::Settings, Run::Writer, Experiment::Runner::_Policy)
      #    ?{ () -> void } -> void
      def run_rounds(base, settings, writer, policy, &waiting)
        run = Run::Folder.new(writer.dir)
        names = run.variants
        left = (settings.rounds || Float::INFINITY).to_f - run.rounds.size
        with_dispatcher do |dispatcher|
          runner = Experiment::Runner.new([], settings, writer, @progress)
          runner.run(policy) do |indexes, dropped|
            without = dropped.filter_map { |name| names.index(name) }
            ahead = indexes.first(left.clamp(1.0, 2.0 * @nodes).to_i)
            rounds = ahead.map { |index| base.for_round(index, without) }
            result = dispatcher.await(rounds, @plan.settings.budget) { waiting&.call }
            result.add_to(writer, ahead.fetch(0), names)
            left -= 1
          end
        end
      end

      #: (Run::Invocation, Array[Plan::Variant]) -> Assignment
      def assignment(typed, variants)
        invocation = @source.relocate(typed).without_secrets(@plan.secrets)
        Assignment.of(invocation, @source.commits(variants))
      end

      #: () { (Dispatcher) -> void } -> void
      def with_dispatcher
        command = Shellwords.split(@placement.node_command)
        @progress.step("Sending rounds to #{Figures.count(@nodes, "node")} of #{@nomad}")
        Dir.mktmpdir("paceline-") do |dir|
          dispatcher = Dispatcher.new(@nomad, @nodes, dir, @progress) do |job, round|
            job.submit(round, command: command, artifact: @source.artifact, memory_mb: @memory_mb)
          end
          yield dispatcher
        ensure
          dispatcher&.stop
        end
      end
    end
  end
end
