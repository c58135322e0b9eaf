# frozen_string_literal: true

module Paceline
  module Run
    # Keeps a run to one writer. The system lets go of it when the process ends, however it ends.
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
        raise InputError, "Another Paceline is writing to #{dir}. Wait until it has ended."
      end

      #: () -> void
      def release = @file.close

      private

      # `held?` takes the lock for an instant, hence the second try. Some network file systems have no locks.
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
