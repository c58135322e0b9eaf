# frozen_string_literal: true

module Paceline
  module Sandbox
    # A stopwatch for a server's requests. It tells how long the server's threads ran on a core,
    # and how long they were ready to run while another process had it.
    class CoreClock
      # Linux adds a wait to a thread's count only when it is over. So a lap begins when the
      # server has finished with the request before, or after this many seconds.
      LONGEST_REST = 0.05

      # One for each request since the list was last cleared.
      attr_reader :laps #: Array[Load::CoreTime]

      # @rbs @tree: ProcessTree
      # @rbs @threads: Hash[String, [Float, Float]]
      # @rbs @at_start: [Float, Float]

      # False if the kernel does not count these times.
      #
      #: () -> bool
      def self.available? = TextFile.peek("/proc/self/schedstat").to_i.positive?

      #: (ProcessTree) -> void
      def initialize(tree)
        @tree = tree
        @threads = {}
        @laps = []
      end

      #: () -> void
      def start
        Clock.wait_until(LONGEST_REST, every: Idle::POLL * 5) { !@tree.busy? }
        @at_start = read
      end

      # Looking for new threads takes a while, so the known ones are read first.
      #
      #: (Load::Exchange) -> void
      def stop(exchange)
        known = @tree.thread_times
        late = Clock.now - exchange.finished
        @tree.pids
        @threads.merge!(@tree.thread_times, known)
        ran, queued = totals
        laps << Load::CoreTime.new(wall: exchange.finished - exchange.started, late: late,
          ran: ran - @at_start[0], queued: queued - @at_start[1])
      end

      # The wait for a core in the lap so far.
      #
      #: () -> Float
      def queued = read[1] - @at_start[1]

      # The CPU time of all the threads that it has ever seen. That of a thread or process that
      # began and ended between two looks is missing.
      #
      #: () -> Float
      def ran = read[0]

      private

      #: () -> [Float, Float]
      def read
        @threads.merge!(@tree.thread_times)
        totals
      end

      #: () -> [Float, Float]
      def totals = [@threads.values.sum(0.0) { _1[0] }, @threads.values.sum(0.0) { _1[1] }]
    end
  end
end
