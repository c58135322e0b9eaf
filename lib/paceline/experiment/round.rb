# frozen_string_literal: true

module Paceline
  module Experiment
    # A fresh boot of every variant, warm-up, slices, stop. It depends only on the
    # plan, the seed and its index.
    class Round
      Key = Struct.new(
        :index, #: Integer
        :seed, #: Integer
        :kind #: Symbol
      )

      SHORTEST = 5.0

      # Automatic times are held to the budget's share for this many rounds.
      ROUNDS_IN_BUDGET = 8

      # @rbs @key: Key
      # @rbs @settings: Plan::Settings
      # @rbs @writer: Run::RoundWriter
      # @rbs @progress: Progress
      # @rbs @lanes: Array[Lane]
      # @rbs @lockstep: Lockstep
      # @rbs @began: Float

      #: (Integer, Array[Subject::_Api], Plan::Settings, Run::RoundWriter, Progress) -> void
      def initialize(index, subjects, settings, writer, progress)
        @key = Key.new(index, Seed.derive(settings.seed, "round", index), :timed)
        @settings = settings
        @writer = writer
        @progress = progress
        @lanes = subjects.each_with_index.map do |subject, number|
          Lane.new(subject, writer.requests(number), settings.allow_errors)
        end
        @lockstep = Lockstep.new(@lanes, @key.seed, progress)
        @began = Clock.now
      end

      #: () -> void
      def run
        pinning = Pinning.new(@lanes, @key.index)
        pressure = Host::Pressure.new
        record = with_logs_kept { boot.merge(warm_up(pinning), measure) }
        about = {"index" => @key.index, "seed" => @key.seed, "kind" => @key.kind, "seconds" => Clock.now - @began}
        @writer.finish(record.merge(pressure.since, about))
      ensure
        pinning&.release
        @lanes.each { |lane| lane.subject.stop }
        @writer.close
      end

      private

      #: () { () -> Hash[String, untyped] } -> Hash[String, untyped]
      def with_logs_kept
        yield
      ensure
        @lanes.each_with_index { |lane, number| @writer.log(number, lane.subject.log) }
      end

      # One at a time, so that each start-up time is its own.
      #
      #: () -> Hash[String, untyped]
      def boot
        order = @lanes.shuffle(random: Seed.random(@key.seed, "boot"))
        order.each do |lane|
          @progress.phase("booting #{lane.subject.name}")
          lane.start(@key)
        end
        {"boot_order" => order.map { |lane| lane.subject.name }}
      end

      #: (Pinning) -> Hash[String, untyped]
      def warm_up(pinning)
        @progress.phase("warming up")
        warmup = Warmup.new(@lockstep, @settings.warmup, allowance * @lanes.size)
        levelled = warmup.run
        core = pinning.pin unless @settings.concurrent?
        warmup.run_extra(Seed.random(@key.seed, "extra"))
        {"warmed_up" => levelled, "core" => core}
      end

      # A round that has held no major collection runs twice as long, if one would matter.
      #
      #: () -> Hash[String, untyped]
      def measure
        @progress.phase("measuring")
        seconds = @settings.round_time || automatic_time
        @lanes.each(&:begin_timing)
        @lockstep.quiet.mark
        run_slices(seconds)
        if !@settings.round_time && @lanes.any? { |lane| lane.missing_gc > seconds * @settings.margin / 4 }
          run_slices([seconds, allowance].min)
        end
        variants = @lanes.zip(@lockstep.twins.tallies).map { |lane, twins| lane.finish.merge("twins" => twins) }
        {"slices" => @lockstep.count(:timed), "quiet_s" => @lockstep.quiet.seconds, "variants" => variants}
      end

      #: (Float) -> void
      def run_slices(seconds)
        deadline = Clock.now + seconds * @lanes.size
        @lockstep.step(:timed) while Clock.now < deadline || @lockstep.count(:timed).zero?
      end

      # Measuring lasts at least as long as booting and warming up did.
      #
      #: () -> Float
      def automatic_time
        wanted = [SHORTEST, (Clock.now - @began) / @lanes.size].max
        [wanted, allowance].min
      end

      # The seconds that one variant's warm-up, and its measuring, may each take.
      #
      #: () -> Float
      def allowance = @settings.budget / ROUNDS_IN_BUDGET / @lanes.size / 2
    end
  end
end
