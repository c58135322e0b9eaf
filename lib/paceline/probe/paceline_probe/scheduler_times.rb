# frozen_string_literal: true

module PacelineProbe
  # What Linux has counted for one thread. Elsewhere it stays zero. Reading allocates nothing,
  # because allocations are compared between variants.
  class SchedulerTimes
    PATH = "/proc/thread-self/schedstat"

    attr_reader :pid #: Integer

    # The seconds for which it has waited for a core, and how often it has got one.
    attr_reader :queued #: Float
    attr_reader :turns #: Integer

    # @rbs @file: untyped
    # @rbs @text: String

    #: () -> SchedulerTimes
    def self.current
      own = Thread.current.thread_variable_get(:paceline_scheduler_times)
      return own if own && own.pid == Process.pid

      made = new
      Thread.current.thread_variable_set(:paceline_scheduler_times, made)
      made
    end

    #: () -> void
    def initialize
      @pid = Process.pid
      @file = File.open(PATH) if File.readable?(PATH) && IO.method_defined?(:pread)
      @text = +""
      @queued = 0.0
      @turns = 0
    end

    #: () -> self
    def read
      return self unless @file

      @file.pread(80, 0, @text)
      @queued = next_number / 1e9
      @turns = next_number
      self
    end

    private

    #: () -> Integer
    def next_number
      @text[0, @text.index(" ").to_i + 1] = ""
      @text.to_i
    end
  end
end
