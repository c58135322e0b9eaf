# frozen_string_literal: true

require "tmpdir"

module Paceline
  module Report
    # Makes one run of those that are named together: merged if they are one
    # experiment, and otherwise side by side, as unpaired.
    class Combination
      HOME = ".paceline/merged"

      # Their rounds are alike, and each stands for itself.
      MERGED = %w[compare bench startup ab suite noise ci].freeze #: Array[String]

      # @rbs @runs: Array[Run::Folder]

      # The shortest ends of the paths that tell them apart.
      #
      #: (Array[String]) -> Array[String]
      def self.labels(dirs)
        ends = (1..dirs.map { |dir| dir.count("/") }.max.to_i).map { |depth| dirs.map { |dir| dir.split("/").last(depth).join("/") } }
        ends.find { |names| names.uniq.size == names.size } || dirs
      end

      #: (Array[Run::Folder]) -> void
      def initialize(runs)
        @runs = runs.uniq { |run| File.realpath(run.dir) }
      end

      # One run alone is left where it is, unless `dir` names a place for it.
      #
      #: (String?, ?unpaired: bool) -> Run::Folder
      def write(dir, unpaired: false)
        return @runs.fetch(0) if @runs.size == 1 && !dir

        check
        groups = unpaired ? @runs.each_slice(1).to_a : @runs.group_by { |run| experiment(run) }.values
        target = dir || Run::Writer.default_dir(HOME)
        Disk.watch(target) { combine(groups, target) }
      end

      private

      #: (Array[Array[Run::Folder]], String) -> Run::Folder
      def combine(groups, target)
        return Run::Merge.new(@runs).write(target) if groups.size == 1 && MERGED.include?(@runs.fetch(0).command)

        names = Combination.labels(groups.map { |group| group.fetch(0).dir })
        Dir.mktmpdir("paceline-") do |scratch|
          runs = groups.each_with_index.to_h do |group, place|
            [names.fetch(place), (group.size == 1) ? group.fetch(0) : Run::Merge.new(group).write(File.join(scratch, place.to_s))]
          end
          Unpaired.new(runs).write(target)
        end
      end

      #: () -> void
      def check
        odd = @runs.find { |run| !run.paired? || run.series? || ![*MERGED, "load"].include?(run.command) } or return

        raise InputError, "#{odd.dir} is a kind of run (#{odd.paired? ? odd.command : "unpaired"}) that cannot be merged or compared. Report it alone."
      end

      # Within a round the host cancels out. A single variant has no twin, so its host is part of what it measured.
      #
      #: (Run::Folder) -> untyped
      def experiment(run)
        return run.dir unless MERGED.include?(run.command)

        spread = run.variants.size > 1 || run.head.shards.any?
        identity = Run::Identity.new(run.head)
        sealed = Run::Seal.comparable?(@runs.filter_map { |one| Run::Identity.new(one.head).seal })
        [identity.parts.compact, (identity.seal if sealed), (run.head.machine unless spread)]
      end
    end
  end
end
