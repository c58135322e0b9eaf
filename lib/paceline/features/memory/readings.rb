# frozen_string_literal: true

module Paceline
  module Memory
    # The soak proper: the scenario's load, with a reading now and then, until there is a diagnosis.
    class Readings
      # A reading is due after this share of the soak so far, and readings take at most that share of its time.
      SPACING = 1 / 40.0
      COST = 0.2

      # A diagnosis needs some 20 readings. Where the budget holds fewer at that cost, they may take up to half of it.
      WANTED = 30

      # Growth is a leak after this long, or after that share of the budget if it is longer.
      PATIENCE = 60.0
      PATIENCE_SHARE = 0.2

      # The most that the app may grow by, or a quarter of the free memory, and how often that is checked.
      LIMIT_MB = 1024.0
      GLANCE = 0.01

      # @rbs @app: Subjects::App
      # @rbs @workers: Workers
      # @rbs @notebook: Notebook
      # @rbs @wanted: Integer?
      # @rbs @deadline: Float
      # @rbs @began: Float
      # @rbs @limit: Float
      # @rbs @requests: Integer
      # @rbs @first: Reading?
      # @rbs @last: Reading
      # @rbs @due_at: Float
      # @rbs @glance_at: Float

      #: (Subjects::App, Workers, Notebook, Plan::Settings, Float) -> void
      def initialize(app, workers, notebook, settings, deadline)
        @app = app
        @workers = workers
        @notebook = notebook
        @wanted = settings.requests
        @deadline = deadline
        @limit = [LIMIT_MB, Host::Memory.available_mb&.fdiv(4)].compact.min.to_f * Diagnosis::MB
        @requests = 0
        notebook.note("patience_s" => [PATIENCE, settings.budget * PATIENCE_SHARE].max)
        # The first reading loads what readings need, which is no growth of the app's.
        workers.read
        @began = @glance_at = Clock.now
        read
      end

      #: (Load::Slice) -> Load::Work
      def perform(slice)
        @app.perform(slice).tap do |work|
          @requests += work.samples.size
          read if @requests > @last["requests"] && due?
        end
      end

      #: () -> bool
      def done? = !@notebook.ending.nil?

      private

      #: () -> bool
      def due?
        wanted = @wanted
        return true if Clock.now >= @deadline || swollen?

        wanted ? @requests >= [@last["requests"] + wanted * SPACING, wanted.to_f].min : Clock.now >= @due_at
      end

      # A fast leak must have its readings before it reaches the limit.
      #
      #: () -> bool
      def swollen?
        return false if Clock.now < @glance_at

        @glance_at = Clock.now + GLANCE
        Reading.resident(@app.pids) - size(@last) > @limit * SPACING * 1.5
      end

      #: () -> void
      def read
        asked = Clock.now
        @last, pools = @workers.read(requests: @requests, seconds: asked - @began)
        @first ||= @last
        @notebook.note("readings" => [*@notebook.readings, @last].map(&:to_h), "pools" => pools)
        ending&.then { |reason| @notebook.note("ending" => reason) }
        shortest = [(@deadline - @began) * SPACING, 0.25].min
        @due_at = asked + [(asked - @began) * SPACING, shortest, affordable(Clock.now - asked)].max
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

        "decided" unless wanted || @notebook.diagnosis.word == "undecided"
      end

      #: (Reading) -> Float
      def size(reading) = reading["resident"] + reading["others"]
    end
  end
end
