# frozen_string_literal: true

require_relative "../paceline/probe/paceline_worker"

module ABProf
  # What a program that is being measured calls. The last block that it registers counts.
  class ABWorker
    # @rbs self.@batch: (^(Integer) -> String)?

    class << self
      # The controller times a batch of these.
      #
      #: () { () -> void } -> void
      def iteration(&block)
        @batch = ->(count) { PacelineWorker.repeat(count, &block) }
      end

      # Each call returns a sample.
      #
      #: () { () -> untyped } -> void
      def iteration_with_return_value(&block)
        @batch = ->(count) { answer(Array.new(count) { block.call }) }
      end

      # The block runs a whole batch, and returns one sample or a list of them.
      #
      #: () { (Integer) -> untyped } -> void
      def n_iterations_with_return_value(&block)
        @batch = ->(count) { answer(block.call(count)) }
      end

      #: (Integer) -> void
      def run_n(count)
        PacelineWorker.reply($stdout, batch(count))
      end

      #: () -> void
      def read_once
        exit unless PacelineWorker.answer($stdin, $stdout) { |count| batch(count) }
      end

      #: () -> void
      def start
        loop { read_once }
      end

      #: (String) -> void
      def debug(text)
        warn(text) if ABProf.debug || ENV["ABDEBUG"] == "true"
      end

      private

      #: (Integer) -> String
      def batch(count)
        debug("WORKER #{Process.pid}: ITERS #{count}")
        batch = @batch || abort("Give ABProf::ABWorker.iteration a block before you call start.")
        batch.call(count)
      end

      #: (untyped) -> String
      def answer(result)
        return "VALUE #{result.to_f}" unless result.respond_to?(:each)

        "VALUES #{result.to_a.map(&:to_f).inspect}"
      end
    end
  end
end
