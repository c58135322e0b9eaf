# frozen_string_literal: true

module Paceline
  module Memory
    # The soak's main stage: it runs the load and takes readings, until there is a diagnosis.
    class GrowthStage
      # A reading is due after this share of the soak so far.
      # Readings take at most that share of its time.
      SPACING = 1 / 40.0
      COST = 0.2

      # A diagnosis needs about 20 readings. To get them, up to half of the time may be spent.
      WANTED = 30

      # Growth is a leak after this long, or after that share of the budget if it is longer.
      PATIENCE = 60.0
      PATIENCE_SHARE = 0.2

      # The most that the app may grow by, unless a quarter of the free memory is less.
      LIMIT_MB = 1024.0
      CHECK_EVERY = 0.01

      # @rbs @app: Subjects::App
      # @rbs @workers: Workers
      # @rbs @log: SoakLog
      # @rbs @wanted: Integer?
      # @rbs @deadline: Float
      # @rbs @began: Float
      # @rbs @limit: Float
      # @rbs @requests: Integer
      # @rbs @first: Reading?
      # @rbs @last: Reading
      # @rbs @due_at: Float
      # @rbs @check_at: Float

      #: (Subjects::App, Workers, SoakLog, Plan::Settings, Float) -> void
      def initialize(app, workers, log, settings, deadline)
        @app = app
        @workers = workers
        @log = log
        @wanted = settings.requests
        @deadline = deadline
        @limit = [LIMIT_MB, Host::Memory.available_mb&.fdiv(4)].compact.min.to_f * Reading::MB
        @requests = 0
        log.note("patience_s" => [PATIENCE, settings.budget * PATIENCE_SHARE].max)
        # The first reading loads code, which must not count as the app's growth.
        workers.read
        @began = @check_at = Clock.now
        read
      end

      #: (Load::Slice) -> Load::Work
      def perform(slice)
        work = @app.perform(slice)
        @requests += work.samples.size
        read if @requests > @last.requests && due?
        work
      end

      #: () -> bool
      def done? = !@log.ending.nil?

      private

      #: () -> bool
      def due?
        wanted = @wanted
        return true if Clock.now >= @deadline || grew_fast?

        return Clock.now >= @due_at unless wanted

        @requests >= [@last.requests + wanted * SPACING, wanted.to_f].min
      end

      # A fast leak must have its readings before it reaches the limit.
      #
      #: () -> bool
      def grew_fast?
        return false if Clock.now < @check_at

        @check_at = Clock.now + CHECK_EVERY
        Reading.resident(@app.pids) - size(@last) > @limit * SPACING * 1.5
      end

      #: () -> void
      def read
        asked = Clock.now
        @last, pools = @workers.read(requests: @requests, seconds: asked - @began)
        @first ||= @last
        readings = [*@log.readings, @last]
        @log.note("readings" => readings.map(&:to_h), "pools" => pools.map(&:to_h))
        reason = ending
        @log.note("ending" => reason) if reason
        shortest = [(@deadline - @began) * SPACING, 0.25].min
        pause = [(asked - @began) * SPACING, shortest, affordable(Clock.now - asked)].max
        @due_at = asked + pause
      end

      # The time between readings that each take `cost` seconds.
      #
      #: (Float) -> Float
      def affordable(cost) = ((@deadline - @began) / WANTED).clamp(2 * cost, cost / COST)

      #: () -> String?
      def ending
        wanted = @wanted
        return "limit" if size(@last) - size(@first || @last) >= @limit
        return "requests" if wanted && @requests >= wanted
        return "budget" if Clock.now >= @deadline

        "decided" unless wanted || @log.diagnosis.outcome == :undecided
      end

      #: (Reading) -> Float
      def size(reading) = reading.resident + reading.others
    end
  end
end
