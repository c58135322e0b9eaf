# frozen_string_literal: true

module Paceline
  module Profile
    # A slice is one warm boot of an app.
    class Boot < Subjects::Boot
      # The first boot fills the app's caches.
      #
      #: () -> void
      def prepare
        super
        boot(Experiment::Round::Key.new(0, 0, :diagnostic, nil))
      end

      # A longer `round_time` gives more boots.
      #
      #: () -> bool
      def ends_round? = false

      #: (Load::Slice) ?{ () -> Load::RequestLog } -> Load::Work
      def perform(slice, &)
        seconds, sample = boot(@round)
        sample.phase = slice.phase
        Load::Work.new([sample], seconds: seconds, done: 1.0)
      end
    end
  end
end
