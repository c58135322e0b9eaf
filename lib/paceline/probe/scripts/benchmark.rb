# frozen_string_literal: true

# Runs one file of a suite as a worker: benchmark.rb FILE.
require_relative "../paceline_worker"

# What a benchmark's file can call.
module PacelineBenchmark
  # Times the block. With a `checksum`, every iteration must give that.
  #
  #: (?checksum: untyped, ?unit: String?) { () -> untyped } -> void
  def benchmark(checksum: nil, unit: nil)
    PacelineWorker.serve($stdin, $stdout) do |count|
      PacelineWorker.repeat(count) do
        result = yield
        next if checksum.nil? || result == checksum

        abort "#{$0} gave #{result.inspect[0, 200]}, and its checksum is #{checksum.inspect}."
      end
    end
  end
end

singleton_class.include(PacelineBenchmark)

load($0 = File.expand_path(ARGV.shift.to_s))
