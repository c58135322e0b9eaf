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
      # Idle nodes measure rounds ahead, up to the settings' `rounds`. With a ceiling, the nodes
      # stop a variant that takes more memory. The block is called often while rounds are awaited.
      #
      #: (Array[Plan::Variant], Plan::Settings, Run::Writer, Experiment::Runner::_Policy,
      #    ?ceiling_mb: Float?) ?{ () -> void } -> void
      def compare(variants, settings, writer, policy, ceiling_mb: nil, &waiting)
        typed = Order.comparison(@invocation, @plan, variants, settings)
        typed = typed.with("ceiling_mb" => ceiling_mb&.to_s)
        conduct(typed, variants, settings, writer, policy, &waiting)
      end

      private

      #: (Integer?) -> void
      def survey(most)
        nodes = @nomad.get("nodes", {"resources" => "true"}).to_a
        ready = nodes.select { |node| usable?(node) }
        if ready.empty?
          raise Error, "#{@nomad} has no ready node with the raw_exec driver " \
            "in its default pool. Enable it in the clients' config."
        end

        @nodes = [ready.size, most].compact.min.to_i
        @memory_mb = (ready.map { |node| free_mb(node) }.min * MEMORY).floor
      end

      #: (Hash[String, untyped]) -> boolish
      def usable?(node)
        node["Status"] == "ready" && node["SchedulingEligibility"] == "eligible" &&
          node.dig("Drivers", "raw_exec", "Healthy") && (node["NodePool"] || "default") == "default"
      end

      #: (Hash[String, untyped]) -> Integer
      def free_mb(node)
        reserved = node.dig("ReservedResources", "Memory", "MemoryMB").to_i
        node.dig("NodeResources", "Memory", "MemoryMB") - reserved
      end

      #: (Run::Invocation, Array[Plan::Variant], Plan::Settings, Run::Writer,
      #    Experiment::Runner::_Policy) ?{ () -> void } -> void
      def conduct(typed, variants, settings, writer, policy, &waiting)
        order = order(typed, variants)
        run = Run::Folder.new(writer.dir)
        names = run.variants
        left = (settings.rounds || Float::INFINITY).to_f - run.rounds.size
        with_dispatch(order) do |dispatch|
          runner = Experiment::Runner.new([], settings, writer, @progress)
          runner.run(policy) do |indexes, dropped|
            order["without"] = dropped.filter_map { |name| names.index(name) }
            ahead = indexes.first(left.clamp(1.0, 2.0 * @nodes).to_i)
            delivery = dispatch.await(ahead, @plan.settings.budget) { waiting&.call }
            delivery.count(writer, ahead.fetch(0), names)
            left -= 1
          end
        end
      end

      #: (Run::Invocation, Array[Plan::Variant]) -> Hash[String, untyped]
      def order(typed, variants)
        invocation = @source.relocate(typed).without_secrets(@plan.secrets)
        commits = @source.commits(variants)
        {"paceline" => VERSION, "invocation" => invocation.to_h, "commits" => commits}
      end

      #: (Hash[String, untyped]) { (Dispatch) -> void } -> void
      def with_dispatch(order)
        command = Shellwords.split(@placement.node_command)
        @progress.step("Sending rounds to #{Figures.count(@nodes, "node")} of #{@nomad}")
        Dir.mktmpdir("paceline-") do |dir|
          dispatch = Dispatch.new(@nomad, @nodes, dir, @progress) do |job, index|
            job.submit(order.merge("index" => index), command: command,
              artifact: @source.artifact, memory_mb: @memory_mb)
          end
          yield dispatch
        ensure
          dispatch&.stop
        end
      end
    end
  end
end
