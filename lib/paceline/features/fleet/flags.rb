# frozen_string_literal: true

module Paceline
  module Fleet
    # The flags that spread a command's rounds over machines.
    module Flags
      CLUSTER = %w[on source nodes node_command].freeze #: Array[String]

      class << self
        #: (singleton(Thor)) -> void
        def declare(thor)
          thor.option :shard, banner: "K/N", desc: "Run only the Kth of N shares of the rounds; `paceline report` merges them"
          cluster(thor)
        end

        #: (singleton(Thor)) -> void
        def cluster(thor)
          thor.option :on, enum: %w[nomad], desc: "Run the rounds as jobs on the cluster at NOMAD_ADDR"
          thor.option :source, banner: "git|installed|URL",
            desc: "How the code reaches the nodes: from its git remote (default), at the same path there, or as an archive"
          thor.option :nodes, banner: "N", desc: "Use at most this many nodes at a time (default: all)"
          thor.option :node_command, banner: "CMD", desc: "How Paceline is started on a node (default: paceline)"
        end
      end
    end
  end
end
