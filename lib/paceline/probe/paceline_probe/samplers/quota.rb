# frozen_string_literal: true

module PacelineProbe
  # Chooses which of an endpoint's requests StackProf follows. It sees nothing before its
  # first tick. So it follows a few requests closely, for as many samples as all would give.
  class Quota
    # The samples in a usual request, within these intervals in milliseconds.
    SAMPLES = 20
    SHORTEST = 0.2
    LONGEST = 1.0

    # The app's own random numbers stay as they would be.
    DICE = Random.new #: Random

    # @rbs @every: Float
    # @rbs @usual: Float
    # @rbs @requests: Integer
    # @rbs @samples: Float

    # On average there is to be a sample `every` so many milliseconds.
    #
    #: (Float) -> void
    def initialize(every)
      @every = every
      @usual = SAMPLES * LONGEST
      @requests = 0
      @samples = 0.0
    end

    #: () -> bool
    def left?
      @samples >= 0
    end

    # The interval varies, or the samples would fall on the same moments of each request.
    #
    #: () -> Float
    def interval
      [[@usual / SAMPLES, SHORTEST].max, LONGEST, @every].min.to_f * (0.5 + DICE.rand)
    end

    # Notes a request's duration, and the interval at which it was followed, if it was.
    #
    #: (Float, Float?) -> void
    def spend(milliseconds, interval)
      @usual += (milliseconds - @usual) / (@requests += 1)
      @samples += milliseconds / @every - (interval ? milliseconds / interval : 0.0)
    end
  end
end
