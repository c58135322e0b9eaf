# frozen_string_literal: true

module Paceline
  module Experiment
    # Does something for several items at the same time.
    module Together
      # The first error is raised at once, and the rest is given up.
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
        items.size.times { endings.pop&.then { |error| raise error } }
      ensure
        threads&.each(&:kill)&.each(&:join)
      end
    end
  end
end
