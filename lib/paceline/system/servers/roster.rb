# frozen_string_literal: true

module Paceline
  module Servers
    # Follows a server's workers as they come and go. One that ends in good order
    # leaves a note, so one that is gone without a note has crashed.
    class Roster
      # Counters that start at the value of the process that a worker was forked from.
      INHERITED = %w[minor_gc_count major_gc_count total_allocated_objects time].freeze #: Array[String]

      # Those that are serving, as of the last `refresh`.
      attr_reader :pids #: Array[Integer]

      # Those that were recycled, reforked or otherwise ended on purpose.
      attr_reader :retired #: Array[Integer]

      # @rbs @channel: Sandbox::Channel
      # @rbs @server: Server
      # @rbs @crashed: Array[Integer]
      # @rbs @size: Integer?

      #: (Sandbox::Channel, Server) -> void
      def initialize(channel, server)
        @channel = channel
        @server = server
        @pids = []
        @retired = []
        @crashed = []
      end

      # The note is written before the end, so it is looked for after the pulse.
      #
      #: () -> Roster
      def refresh
        living, gone = (@channel.workers - retired - @crashed).partition { |pid| alive?(pid) }
        retired.concat((living + gone).select { |pid| @channel.retired?(pid) })
        @crashed.concat(gone - retired)
        @pids = living - retired
        self
      end

      #: () -> bool
      def crashed? = @crashed.any?

      # Whether all the workers that the server means to run are there.
      #
      #: () -> bool
      def full?
        first = pids.first or return false
        pids.size >= (@size ||= @channel.read("#{first}.worker")["workers"] || [@server.workers, 1].max)
      end

      # Where no hook has named the workers, they are the processes that have
      # loaded the app and are not the parent of another such.
      #
      #: () -> void
      def adopt
        loaded = @channel.standbys.select { |pid, _| alive?(pid) }
        hooked = @channel.workers.any? { |pid| !@channel.read("#{pid}.worker")["adopted"] }
        (loaded.keys - loaded.values - @channel.workers).each { |pid| @channel.ask(pid, "serve") } unless hooked
      end

      # Asks every worker, once those that are being replaced are back. The block
      # tells of a crash, after which they may never be.
      #
      #: (String) { () -> String? } -> Array[Hash[String, untyped]]
      def ask_all(question, &crash)
        await(&crash)
        asked = pids
        asked.map { |pid| ask(pid, question) }
      rescue Error
        retry if asked&.intersect?(refresh.retired)
        raise
      end

      # What must be added to the counters of today's workers, so that their sums
      # run on across a replacement.
      #
      #: (Hash[String, untyped]) -> Array[Hash[String, untyped]]
      def corrections(like) = (retired.empty? && pids.size == @size) ? [] : [correction(like)]

      private

      #: () { () -> String? } -> void
      def await
        deadline = Clock.now + Boot::TIMEOUT
        until refresh.full?
          reason = yield || ("A worker has ended, and the server did not replace it." if Clock.now > deadline)
          raise Error, reason if reason

          adopt unless @server.hooked?
          sleep 0.005
        end
      end

      #: (Integer, String) -> Hash[String, untyped]
      def ask(pid, question)
        @channel.ask(pid, question).tap { |answer| raise Error, "The probe failed: #{answer["error"]}" if answer["error"] }
      end

      #: (Hash[String, untyped]) -> Hash[String, untyped]
      def correction(like)
        newcomers = (pids + retired).map { |pid| @channel.read("#{pid}.worker") }.sort_by { |born| born["at"] }.drop(@size.to_i)
        like.to_h do |key, value|
          next [key, value && 0] unless value && INHERITED.include?(key)

          last = retired.sum { |pid| @channel.read("#{pid}.retired").fetch(key) }
          [key, last - newcomers.sum { |born| born.fetch("counters").fetch(key) }]
        end
      end

      # A master may take a while to collect a worker that has died.
      #
      #: (Integer) -> bool
      def alive?(pid)
        Process.kill(0, pid)
        !Host::ProcFs.available? || Host::ProcFs.stat(pid)&.alive? || false
      rescue Errno::ESRCH
        false
      end
    end
  end
end
