# frozen_string_literal: true

module Paceline
  module Experiment
    # The variants of a round that are up at the same time, in lockstep.
    class Group
      # A warm app is larger than one that has just booted.
      GROWTH = 2.0

      # @rbs @key: Round::Key
      # @rbs @settings: Plan::Settings
      # @rbs @time: RoundTime
      # @rbs @writer: Run::RoundWriter
      # @rbs @progress: Progress
      # @rbs @files: Hash[Lane, Integer]
      # @rbs @lanes: Array[Lane]
      # @rbs @began: Float
      # @rbs @pinning: Pinning?

      #: (Round::Key, Plan::Settings, RoundTime, Run::RoundWriter, Progress) -> void
      def initialize(key, settings, time, writer, progress)
        @key = key
        @settings = settings
        @time = time
        @writer = writer
        @progress = progress
        @files = {}
        @lanes = []
        @began = Clock.now
      end

      # Whether there is no room for another variant beside the baseline. There
      # always is for one.
      #
      #: (Subject::_Api) -> bool
      def full?(baseline)
        others = @lanes.count { |lane| lane.subject != baseline }
        return false if others.zero?

        limit = @settings.at_once
        return others + 1 >= limit if limit

        sizes = @lanes.map { |lane| lane.observe.memory_mb.to_f }
        to_come = (others == @lanes.size) ? 2 : 1
        free = Host::Memory.available_mb
        !free.nil? && free < sizes.sum(0.0) * (GROWTH - 1) + sizes.max.to_f * GROWTH * to_come
      end

      # `file` numbers its files in the round's folder.
      #
      #: (Subject::_Api, Integer, first: bool) -> void
      def boot(subject, file, first:)
        @progress.phase("booting #{subject.name}")
        lane = Lane.new(subject, @writer.requests(file), @settings.allow_errors)
        @files[lane] = file
        @lanes = first ? [lane, *@lanes] : [*@lanes, lane]
        lane.start(@key)
      end

      # What the round's file keeps.
      #
      #: () -> Hash[String, untyped]
      def measure
        @lanes = @lanes.first(1) + @lanes.drop(1).sort_by { |lane| @files.fetch(lane) }
        lockstep = Lockstep.new(@lanes, @key.seed, @progress)
        record = warm_up(lockstep)
        time_slices(lockstep)
        variants = @lanes.zip(lockstep.twins.tallies).map do |lane, twins|
          lane.finish.merge("twins" => twins, "file" => @files.fetch(lane) + 1)
        end
        record.merge(
          "boot_order" => @files.keys.map { |lane| lane.subject.name }, "slices" => lockstep.count(:timed),
          "quiet_s" => lockstep.quiet.seconds, "variants" => variants
        )
      end

      #: () -> void
      def stop
        @files.each { |lane, file| @writer.log(file, lane.subject.log) }
      ensure
        @pinning&.release
        @lanes.each { |lane| lane.subject.stop }
      end

      private

      #: (Lockstep) -> Hash[String, untyped]
      def warm_up(lockstep)
        @progress.phase("warming up")
        warmup = Warmup.new(lockstep, @settings.warmup, @time.allowance * @lanes.size)
        levelled = warmup.run
        core = (@pinning = Pinning.new(@lanes, @key.index)).pin unless @settings.concurrent?
        warmup.run_extra(Seed.random(@key.seed, "extra"))
        {"warmed_up" => levelled, "core" => core}
      end

      # A round that has held no major collection runs twice as long, if one would matter.
      #
      #: (Lockstep) -> void
      def time_slices(lockstep)
        @progress.phase("measuring")
        seconds = @settings.round_time || @time.seconds((Clock.now - @began) / @lanes.size, lockstep.warmup_costs)
        @lanes.each(&:begin_timing)
        lockstep.quiet.mark
        lockstep.run_for(seconds)
        return if @settings.round_time || @lanes.none? { |lane| lane.missing_gc > seconds * @settings.margin / 4 }

        lockstep.run_for(seconds)
      end
    end
  end
end
