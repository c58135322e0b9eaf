# frozen_string_literal: true

module Paceline
  module CLI
    # The flags that spread a command's rounds over machines.
    module FleetFlags
      class << self
        #: (singleton(Thor)) -> void
        def declare(thor)
          thor.option :shard, banner: "K/N",
            desc: "Run only the Kth of N shares of the rounds; `paceline report` merges them"
          cluster(thor)
        end

        #: (singleton(Thor)) -> void
        def cluster(thor)
          thor.option :on, enum: %w[nomad],
            desc: "Run the rounds as jobs on the cluster at NOMAD_ADDR"
          thor.option :source, banner: "git|installed|URL",
            desc: "How the code reaches the nodes: from its git remote (default), " \
              "at the same path there, or as an archive"
          thor.option :nodes, banner: "N",
            desc: "Use at most this many nodes at a time (default: all)"
          thor.option :node_command, banner: "CMD",
            desc: "How Paceline is started on a node (default: paceline)"
        end

        #: (Hash[String, untyped]) -> Fleet::Placement
        def read(flags)
          stray = Fleet::NodeCommand::CLUSTER.find { |name| flags[name] } unless flags["on"]
          if stray
            raise InputError.new("#{Flags.switch(stray)} goes with --on nomad.", code: :bad_usage,
              flag: Flags.switch(stray), remedy: "Add that, or leave it out.")
          end

          shard = Run::Shard.read(flags["shard"]) if flags["shard"]
          Fleet::Placement.new(shard: shard, without: flags["without"].to_a, nomad: !!flags["on"],
            source: flags["source"], nodes: Flags.count(flags, "nodes", 1..1000),
            node_command: flags["node_command"])
        end
      end
    end
  end
end
