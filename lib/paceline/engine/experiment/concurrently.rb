# frozen_string_literal: true

module Paceline
  module Experiment
    # Runs a block for several items at the same time, each on its own thread.
    module Concurrently
      # Raises the first error at once, and kills the other threads.
      #
      #: [T] (Array[T]) { (T) -> void } -> void
      def self.each(items, &work)
        return items.each(&work) if items.size == 1

        endings = Thread::Queue.new
        threads = items.map do |item|
          Thread.new do
            work.call(item)
            endings << nil
          rescue StandardError, ScriptError => error
            endings << error
          end
        end
        items.size.times do
          error = endings.pop
          raise error if error
        end
      ensure
        threads&.each(&:kill)
        threads&.each(&:join)
      end
    end
  end
end
