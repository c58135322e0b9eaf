# frozen_string_literal: true

module Paceline
  module Fleet
    # Where a run's rounds are measured: all here, one share of them here, or on a Nomad cluster.
    class Placement
      # The share of the rounds that this machine measures, if it does not measure all.
      attr_reader :shard #: Run::Shard?

      # The indexes of the variants that a node leaves out, because they are already decided.
      attr_reader :without #: Array[Integer]

      # How the code reaches the nodes, how many nodes to use, and what starts Paceline on them.
      attr_reader :source #: String?
      attr_reader :nodes #: Integer?
      attr_reader :node_command #: String

      # @rbs @nomad: bool

      #: (?shard: Run::Shard?, ?without: Array[Integer], ?nomad: bool, ?source: String?,
      #    ?nodes: Integer?, ?node_command: String?) -> void
      def initialize(shard: nil, without: [], nomad: false, source: nil, nodes: nil,
        node_command: nil)
        if nomad && shard
          raise InputError.new("--on nomad shares out the rounds by itself.", code: :bad_usage,
            flag: "--on", remedy: "Leave out --shard.")
        end

        @shard = shard
        @without = without
        @nomad = nomad
        @source = source
        @nodes = nodes
        @node_command = node_command || "paceline"
        freeze
      end

      # True if this machine measures every round.
      #
      #: () -> bool
      def here? = shard.nil? && !@nomad

      # Connects to the cluster, if the rounds run on one.
      #
      #: (Session) -> Cluster?
      def cluster(session)
        return unless @nomad

        invocation = session.invocation or
          raise ArgumentError, "A cluster needs a session with an invocation for its nodes to run."
        Cluster.new(self, session.plan, invocation, session.progress)
      end
    end
  end
end
