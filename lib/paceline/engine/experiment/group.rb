# frozen_string_literal: true

module Paceline
  module Experiment
    # The variants of a round that are up at the same time, in lockstep.
    class Group
      # @rbs @key: Round::Key
      # @rbs @settings: Plan::Settings
      # @rbs @time: RoundTime
      # @rbs @writer: Run::RoundWriter
      # @rbs @progress: Progress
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
        @lanes = []
        @began = Clock.now
      end

      # `files` has each subject, the baseline first, with the number of its files
      # in the round's folder. Gives what the round's file keeps. `old_boots` may keep the subjects up.
      #
      #: (Hash[Subject, Integer], ?OldBoots?) -> Hash[String, untyped]
      def run(files, old_boots = nil)
        @lanes = files.map { |subject, file| Lane.new(subject, @writer.requests(file), @settings.allow_errors) }
        lockstep = Lockstep.new(@lanes, @key.seed, @progress, shuffled: @settings.shuffled?)
        record = boot.merge(warm_up(lockstep))
        time_slices(lockstep)
        variants = @lanes.map { |lane| lane.finish.merge("slices" => lockstep.count(:timed), "file" => files.fetch(lane.subject) + 1) }
        write_logs(files)
        variants.each_with_index { |variant, index| variant.merge!(checks(lockstep, index)) }
        kept = old_boots&.keep(lockstep, @pinning, variants)
        record.merge("slices" => lockstep.count(:timed), "quiet_s" => lockstep.quiet.seconds, "variants" => variants)
      ensure
        stop(files, kept: kept, logged: !variants.nil?)
      end

      private

      # All boot at the same time. The kernel hands out its scattered pages first,
      # so an app that boots ahead of its twin gets worse memory, and stays some
      # 3% slower. Each even round mirrors the order of the one before, so that no
      # lucky run of orders can pass for a difference.
      #
      #: () -> Hash[String, untyped]
      def boot
        @progress.phase("booting")
        order = @lanes.shuffle(random: Seed.random(@settings.seed, "boot", (@key.index + 1) / 2))
        order.reverse! if @key.index.even?
        Together.each(order) { |lane| lane.start(@key) }
        {"boot_order" => order.map { |lane| lane.subject.name }}
      end

      # The baseline may be asked for some pages again, so every lane must be finished. The logs
      # come first too, as a subject makes its cookies known to the secrets with its log.
      #
      #: (Lockstep, Integer) -> Hash[String, untyped]
      def checks(lockstep, variant)
        pages = lockstep.twins.to_h(variant, @writer.secrets)
        return pages if variant.zero?

        pages.merge("ages" => lockstep.timings.ages(variant, 2), "visits" => lockstep.timings.visits(variant))
      end

      #: (Hash[Subject, Integer]) -> void
      def write_logs(files) = files.each { |subject, file| @writer.log(file, subject.log) }

      #: (Hash[Subject, Integer], kept: bool?, logged: bool) -> void
      def stop(files, kept:, logged:)
        write_logs(files) unless logged
      ensure
        @pinning&.release
        files.each_key(&:stop) unless kept
      end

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
        return lockstep.run_until_finished if @lanes.all? { |lane| lane.subject.ends_round? }

        lockstep.run_for(seconds, @settings.slices)
        return if @settings.round_time || @lanes.map(&:missing_gc).none? { |missing| missing > seconds * @settings.margin / 4 }

        lockstep.run_for(seconds)
      end
    end
  end
end
