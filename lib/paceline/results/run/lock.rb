# frozen_string_literal: true

module Paceline
  module Run
    # Allows one writer for a run. The system releases the lock however the process ends.
    class Lock
      # @rbs @file: File

      #: (String) -> bool
      def self.held?(dir)
        File.open(dir) { |file| !file.flock(File::LOCK_SH | File::LOCK_NB) }
      rescue SystemCallError
        false
      end

      #: (String) -> void
      def initialize(dir)
        @file = File.open(dir)
        return if taken?

        release
        raise InputError.new("Another Paceline is writing to #{dir}.", code: :run_locked, file: dir,
          remedy: "Wait until it has ended.")
      end

      #: () -> void
      def release = @file.close

      private

      # It tries twice, because `held?` takes the lock for an instant.
      # Some network file systems have no locks. A run is allowed there.
      #
      #: () -> bool
      def taken?
        [0.0, 0.1].any? { |pause| sleep(pause) && @file.flock(File::LOCK_EX | File::LOCK_NB) }
      rescue SystemCallError
        true
      end
    end
  end
end
