# frozen_string_literal: true

module Paceline
  module Experiment
    # The variants of a round that are running at the same time.
    class Group
      # @rbs @key: Round::Key
      # @rbs @settings: Plan::Settings
      # @rbs @seat: Seat
      # @rbs @writer: Run::RoundWriter
      # @rbs @progress: Progress
      # @rbs @lanes: Array[Lane]
      # @rbs @lockstep: Lockstep?
      # @rbs @pinning: Pinning?

      #: (Round::Key, Plan::Settings, Seat, Run::RoundWriter, Progress) -> void
      def initialize(key, settings, seat, writer, progress)
        @key = key
        @settings = settings
        @seat = seat
        @writer = writer
        @progress = progress
        @lanes = []
      end

      # `files` maps each subject, the baseline first, to the number of its files in the round's
      # folder. Returns the group's part of the round's file.
      # The subjects are stopped afterwards, unless `old_boots` keeps them running.
      #
      #: (Hash[Subject, Integer], ?OldBoots?) -> Hash[String, untyped]
      def run(files, old_boots = nil)
        @lanes = files.map do |subject, file|
          Lane.new(subject, @writer.requests(file), @settings.allow_errors)
        end
        lockstep = Lockstep.new(@lanes, @key.seed, @progress, shuffled: @settings.shuffled?)
        @lockstep = lockstep
        record = measure(lockstep)
        slices = lockstep.count(:timed)
        variants = @lanes.map do |lane|
          part = lane.finish(record["inflation"] || 1.0)
          part.merge("slices" => slices, "file" => files.fetch(lane.subject) + 1)
        end
        time_extra(lockstep, files)
        write_logs(files)
        variants.each_with_index { |variant, index| variant.merge!(checks(lockstep, index)) }
        kept = old_boots&.keep(lockstep, @pinning)
        record.merge(
          "slices" => slices, "quiet_s" => lockstep.idle_wait.seconds, "variants" => variants
        )
      ensure
        # A failure in another round kills this thread, and that must not leave servers running.
        Thread.handle_interrupt(Object => :never) do
          stop(files, kept: kept, logged: !variants.nil?)
        end
      end

      private

      #: (Lockstep) -> Hash[String, untyped]
      def measure(lockstep)
        began = Clock.now
        record = boot
        booted = Clock.now
        time = RoundTime.new(@settings, @lanes.size, booted - began, @seat.most_rounds)
        warn_of_short_budget(time)
        warmup = Warmup.new(lockstep, @settings.warmup, time.warmup)
        record["warmed_up"] = warm_up(lockstep, warmup)
        took = Clock.now - booted
        record.merge!(choose_pairing(lockstep, warmup))
        warmup.run_extra(Seed.random(@key.seed, "extra"))
        seconds = @settings.round_time || round_time(lockstep, time, took)
        most = time.most_measuring(took, shared: !lockstep.shared_core.nil?)
        time_slices(lockstep, seconds, most - seconds)
        record
      end

      #: (RoundTime) -> void
      def warn_of_short_budget(time)
        message = time.shortfall if @key.index == 1 && @key.kind == :timed
        @progress.say(message) if message
      end

      # All variants boot at the same time. The kernel hands out its scattered pages first, so an
      # app that boots before the others gets worse memory, and stays about 3% slower.
      # Each even round reverses the order of the round before, so that a lucky series of orders
      # cannot look like a difference.
      #
      #: () -> Hash[String, untyped]
      def boot
        @progress.phase("booting")
        order = @lanes.shuffle(random: Seed.random(@settings.seed, "boot", (@key.index + 1) / 2))
        order.reverse! if @key.index.even?
        Concurrently.each(order) { |lane| lane.start(@key) }
        {"boot_order" => order.map { |lane| lane.subject.name }}
      end

      # Call this after every lane has finished, because it may send requests to the baseline.
      # Write the logs first too: reading a subject's log adds its cookies to the secrets.
      #
      #: (Lockstep, Integer) -> Hash[String, untyped]
      def checks(lockstep, variant)
        pages = lockstep.responses.to_h(variant, @writer.secrets)
        return pages if variant.zero?

        timings = lockstep.timings
        pages.merge("ages" => timings.ages(variant, 2), "visits" => timings.visits(variant),
          "turn_gap" => lockstep.shared_core&.trial&.gap(variant))
      end

      #: (Hash[Subject, Integer]) -> void
      def write_logs(files) = files.each { |subject, file| @writer.log(file, subject.log) }

      #: (Hash[Subject, Integer], kept: bool?, logged: bool) -> void
      def stop(files, kept:, logged:)
        write_logs(files) unless logged
      ensure
        @pinning&.release
        @lockstep&.shared_core&.stop unless kept
        files.each_key(&:stop) unless kept
      end

      #: (Lockstep, Warmup) -> bool
      def warm_up(lockstep, warmup)
        @progress.phase("warming up")
        core = @seat.core
        if core && SharedCore.possible?(@lanes.map(&:subject), @settings, @key.kind)
          lockstep.shared_core = SharedCore.new(@lanes, core, @seat, @key.seed)
        end
        warmup.run
      end

      # The variants share a core if the trial allows it. Otherwise they take turns, and nothing
      # else may run meanwhile.
      #
      #: (Lockstep, Warmup) -> Hash[String, untyped]
      def choose_pairing(lockstep, warmup)
        shared = lockstep.shared_core
        objection = shared&.conclude(lockstep.idle_wait)
        return {"core" => shared.core, "inflation" => shared.trial.inflation} if shared && !objection

        shared&.give_up
        lockstep.shared_core = nil
        @seat.wait_until_alone
        warmup.run_by_turns if shared
        lockstep.lengthen_turns if long_turns?
        @pinning = Pinning.new(@lanes, @key.index) unless @settings.concurrent?
        {"core" => @pinning&.pin, "by_turns_because" => objection}
      end

      # They are for apps with one user. After a short warm-up, the slices' length is not known.
      #
      #: () -> bool
      def long_turns?
        return false if @key.kind != :timed || @settings.concurrent? || @lanes.one?

        @lanes.all? { _1.warmup.size >= SharedCore::SHORTEST_WARMUP && _1.subject.core_clock? }
      end

      #: (Lockstep, RoundTime, Float) -> Float
      def round_time(lockstep, time, took)
        shared = lockstep.shared_core
        return time.measuring(took, shared.costs, shared: true) if shared

        costs = lockstep.warmup_costs
        time.measuring(took, costs.last(costs.size / 2), shared: false)
      end

      # The budget has `spare` more seconds for a round that misses a major GC, or that would only
      # wait for the rounds beside it.
      #
      #: (Lockstep, Float, Float) -> void
      def time_slices(lockstep, seconds, spare)
        @progress.phase("measuring")
        @lanes.each(&:begin_timing)
        lockstep.idle_wait.mark
        return lockstep.run_until_finished if @lanes.all? { |lane| lane.subject.ends_round? }

        latest = Clock.now + (seconds + spare) * @lanes.size
        lockstep.run_for(seconds, @settings.slices)
        return if @settings.round_time

        lockstep.run_for([seconds, spare].min) if missing_major_gc?(seconds)
        @seat.fill_until(latest) { lockstep.step(:timed) } if lockstep.shared_core
      end

      # Call this after every lane has finished, so that its totals are of the scenario's own mix.
      #
      #: (Lockstep, Hash[Subject, Integer]) -> void
      def time_extra(lockstep, files)
        extra = @settings.extra
        return unless extra

        @lanes.each do |lane|
          lane.switch_log(@writer.requests(files.fetch(lane.subject), extra: true))
        end
        lockstep.run_extra(extra, @lanes.sum(0.0) { |lane| lane.totals.busy_s })
      end

      # True if a variant has had no major GC in these seconds, and one would change its result.
      # The round then runs up to twice as long.
      #
      #: (Float) -> bool
      def missing_major_gc?(seconds)
        @lanes.map(&:missing_gc).any? { |missing| missing > seconds * @settings.margin / 2 }
      end
    end
  end
end
