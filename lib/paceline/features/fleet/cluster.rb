# frozen_string_literal: true

require "shellwords"
require "tmpdir"

module Paceline
  module Fleet
    # Runs experiments with the one loop, and their rounds on Nomad. Each job is a shard of one round.
    class Cluster
      # The share of the smallest node's memory that a job asks for. Nomad ends a task that takes more than it asked for.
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
        @source = Source.new(placement.source || (bundled ? "installed" : "git"), Order.dir(plan))
        @nomad = Nomad.new
        survey(placement.nodes)
      end

      # Refuses, before anything is stored, a command that the nodes could not run.
      #
      #: () -> void
      def check = order(Order.typed(@invocation, @plan), @plan.variants)

      # Runs the command as it was typed.
      #
      #: (Run::Writer, Experiment::Runner::_Policy) -> void
      def run(writer, policy)
        conduct(Order.typed(@invocation, @plan), @plan.variants, @plan.settings, writer, policy)
      end

      # Runs an experiment of a search. The run's plan must list these variants, in this order.
      # Idle nodes measure rounds ahead, up to the settings' `rounds` if they have any. With a ceiling, the nodes
      # stop a variant whose memory passes it. The block is called again and again while rounds are awaited.
      #
      #: (Array[Plan::Variant], Plan::Settings, Run::Writer, Experiment::Runner::_Policy, ?ceiling_mb: Float?) ?{ () -> void } -> void
      def compare(variants, settings, writer, policy, ceiling_mb: nil, &waiting)
        typed = Order.comparison(@invocation, @plan, variants, settings)
        typed = typed.with("ceiling_mb" => ceiling_mb&.to_s)
        conduct(typed, variants, settings, writer, policy, &waiting)
      end

      private

      #: (Integer?) -> void
      def survey(most)
        ready = @nomad.get("nodes", {"resources" => "true"}).to_a.select do |node|
          node["Status"] == "ready" && node["SchedulingEligibility"] == "eligible" && node.dig("Drivers", "raw_exec", "Healthy") &&
            (node["NodePool"] || "default") == "default"
        end
        if ready.empty?
          raise Error, "#{@nomad} has no ready node with the raw_exec driver in its default pool. " \
            "Enable it in the clients' config."
        end

        @nodes = [ready.size, most].compact.min.to_i
        sizes = ready.map do |node|
          node.dig("NodeResources", "Memory", "MemoryMB") - node.dig("ReservedResources", "Memory", "MemoryMB").to_i
        end
        @memory_mb = (sizes.min * MEMORY).floor
      end

      #: (Run::Invocation, Array[Plan::Variant], Plan::Settings, Run::Writer, Experiment::Runner::_Policy) ?{ () -> void } -> void
      def conduct(typed, variants, settings, writer, policy, &waiting)
        order = order(typed, variants)
        run = Run::Folder.new(writer.dir)
        names = run.variants
        left = settings.rounds&.then { |rounds| rounds - run.rounds.size }
        with_dispatch(order) do |dispatch|
          Experiment::Runner.new([], settings, writer, @progress).run(policy) do |indexes, dropped|
            order["without"] = dropped.filter_map { |name| names.index(name) }
            ahead = indexes.first([2 * @nodes, left].compact.min.to_i.clamp(1..))
            dispatch.await(ahead, @plan.settings.budget) { waiting&.call }.count(writer, ahead.fetch(0), names)
            left = left&.pred
          end
        end
      end

      #: (Run::Invocation, Array[Plan::Variant]) -> Hash[String, untyped]
      def order(typed, variants)
        {"paceline" => VERSION, "invocation" => @source.relocate(typed).without_secrets(@plan.secrets).to_h,
         "commits" => @source.commits(variants)}
      end

      #: (Hash[String, untyped]) { (Dispatch) -> void } -> void
      def with_dispatch(order)
        command = Shellwords.split(@placement.node_command)
        @progress.step("Sending rounds to #{Figures.count(@nodes, "node")} of #{@nomad}")
        Dir.mktmpdir("paceline-") do |dir|
          dispatch = Dispatch.new(@nomad, @nodes, dir, @progress) do |job, index|
            job.submit(order.merge("index" => index), command: command, artifact: @source.artifact, memory_mb: @memory_mb)
          end
          yield dispatch
        ensure
          dispatch&.stop
        end
      end
    end
  end
end
