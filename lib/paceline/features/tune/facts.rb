# frozen_string_literal: true

module Paceline
  module Tune
    # What the probe saw of the present settings.
    class Facts < Run::Observation
      # True if the server forks workers. Nil if the probe could not tell.
      def cluster = raw("cluster") #: bool?
      def preload = raw("preload") #: bool?

      # True if the app calls `Process.warmup` already.
      def warmup? = !!raw("warmup") #: bool
    end
  end
end
