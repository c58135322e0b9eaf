# frozen_string_literal: true

require "tmpdir"

module Paceline
  # Makes one run out of several. Runs of the same experiment are merged, and others are
  # compared as unpaired.
  class Combination
    HOME = ".paceline/merged"

    # The commands whose rounds are independent repeats, so their runs can be merged.
    MERGED = %w[compare bench startup ab suite noise ci].freeze #: Array[String]

    # @rbs @given: Array[Run::Folder]
    # @rbs @runs: Array[Run::Folder]

    # The shortest ends of the paths that tell them apart.
    #
    #: (Array[String]) -> Array[String]
    def self.labels(dirs)
      deepest = dirs.map { |dir| dir.count("/") }.max.to_i
      ends = (1..deepest).map { |depth| dirs.map { |dir| dir.split("/").last(depth).join("/") } }
      ends.find { |names| names.uniq.size == names.size } || dirs
    end

    #: (Array[Run::Folder]) -> void
    def initialize(runs)
      @given = runs
      @runs = runs.uniq { |run| File.realpath(run.dir) }
    end

    # One run alone is left where it is, unless `dir` names a place for it.
    #
    #: (String?, ?unpaired: bool) -> Run::Folder
    def write(dir, unpaired: false)
      kind = own_kind
      return kind.combine(@runs, dir || Run::Writer.default_dir(HOME)) if kind
      return @runs.fetch(0) if @runs.size == 1 && !dir

      check
      groups = unpaired ? @runs.each_slice(1).to_a : @runs.group_by { experiment(_1) }.values
      target = dir || Run::Writer.default_dir(HOME)
      Disk.watch(target) { combine(groups, target) }
    end

    private

    # A kind of result may have its own way to put runs side by side.
    #
    #: () -> untyped
    def own_kind
      return unless @given.size > 1 && @runs.map(&:command).uniq.size == 1

      name = Report::Result::KINDS[@runs.fetch(0).command] or return
      kind = Paceline.const_get(name)
      kind if kind.respond_to?(:combine)
    end

    # run.json comes last, so a folder that lacks some rounds is not taken for a run.
    #
    #: (Run::Merge | Report::Unpaired, String) -> Run::Folder
    def store(parts, dir)
      session = Session.new(out: dir)
      session.run do
        parts.write_rounds(session.writer)
        session.begin_combined(parts.head, parts.ending)
      end
      Run::Folder.new(session.writer.dir)
    end

    #: (Array[Array[Run::Folder]], String) -> Run::Folder
    def combine(groups, target)
      one_experiment = groups.size == 1 && MERGED.include?(@runs.fetch(0).command)
      return store(Run::Merge.new(@runs), target) if one_experiment

      names = Combination.labels(groups.map { |group| group.fetch(0).dir })
      Dir.mktmpdir("paceline-") do |scratch|
        runs = groups.each_with_index.to_h do |group, place|
          merged = store(Run::Merge.new(group), File.join(scratch, place.to_s)) if group.size > 1
          [names.fetch(place), merged || group.fetch(0)]
        end
        store(Report::Unpaired.new(runs), target)
      end
    end

    #: () -> void
    def check
      commands = [*MERGED, "load"]
      odd = @runs.find { |run| !run.paired? || run.series? || !commands.include?(run.command) }
      return unless odd

      kind = odd.paired? ? odd.command : "unpaired"
      raise InputError.new("#{odd.dir} is a kind of run (#{kind}) that cannot be merged or " \
        "compared.", code: :bad_run, file: odd.dir, remedy: "Report it alone.")
    end

    # A key that is equal for runs of the same experiment. The host cancels out between the
    # variants of a round. With a single variant it does not, so it is part of the key.
    #
    #: (Run::Folder) -> Object
    def experiment(run)
      return run.dir unless MERGED.include?(run.command)

      # A shard has the key `shards`, though its list is empty until it is merged.
      any_host = run.variants.size > 1 || run.head.raw("shards")
      identity = Run::Identity.new(run.head)
      sealed = Run::Seal.comparable?(@runs.filter_map { |one| Run::Identity.new(one.head).seal })
      [identity.parts.compact, (identity.seal if sealed), (run.head.machine unless any_host)]
    end
  end
end
