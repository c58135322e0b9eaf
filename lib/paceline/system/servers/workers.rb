# frozen_string_literal: true

module Paceline
  module Servers
    # Follows a server's workers as they start and end. A worker that ends on purpose writes a file
    # first. So one that is gone without that file has crashed.
    class Workers
      # Counters that start at the value of the process that a worker was forked from.
      INHERITED = %w[
        minor_gc_count major_gc_count total_allocated_objects time
      ].freeze #: Array[String]

      NOT_REPLACED = "A worker has ended, and the server did not replace it."

      # The workers that are serving, as of the last `refresh`.
      attr_reader :pids #: Array[Integer]

      # The workers that were recycled, reforked or otherwise ended on purpose.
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

      # The order matters: a worker may write its file and end between the two checks.
      #
      #: () -> Workers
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
        size = @size ||= @channel.read("#{first}.worker")["workers"] || [@server.workers, 1].max
        pids.size >= size
      end

      # Finds the workers of a server without hooks. They are the processes that have loaded the
      # app and have no child that has loaded it.
      #
      #: () -> void
      def adopt
        loaded = @channel.standbys.select { |pid, _| alive?(pid) }
        return if @channel.workers.any? { |pid| !@channel.read("#{pid}.worker")["adopted"] }

        (loaded.keys - loaded.values - @channel.workers).each { |pid| @channel.ask(pid, "serve") }
      end

      # Waits until no worker is being replaced, then asks them all. The block returns the reason
      # if something has crashed, which ends the wait.
      #
      #: (String) { () -> String? } -> Array[Sandbox::Channel::message]
      def ask_all(question, &crash)
        await(&crash)
        asked = pids
        asked.map { |pid| ask(pid, question) }
      rescue Error
        retry if asked&.intersect?(refresh.retired)
        raise
      end

      # What to add to the current workers' counters, so that the sums stay right after a worker
      # was replaced. `like` is one worker's answer, which has the keys to fill.
      #
      #: (Sandbox::Channel::message) -> Array[Sandbox::Channel::message]
      def corrections(like)
        (retired.empty? && pids.size == @size) ? [] : [correction(like)]
      end

      private

      #: () { () -> String? } -> void
      def await
        replaced = Clock.wait_until(Boot::TIMEOUT) do
          next true if refresh.full?

          reason = yield
          raise Error.new(reason, code: :crashed) if reason

          adopt unless @server.hooked?
          false
        end
        raise Error.new(NOT_REPLACED, code: :crashed) unless replaced
      end

      #: (Integer, String) -> Sandbox::Channel::message
      def ask(pid, question)
        answer = @channel.ask(pid, question)
        if answer["error"]
          raise Error.new("The probe failed: #{answer["error"]}", code: :probe_failed)
        end

        answer
      end

      #: (Sandbox::Channel::message) -> Sandbox::Channel::message
      def correction(like)
        starts = (pids + retired).map { |pid| @channel.read("#{pid}.worker") }
        replacements = starts.sort_by { |start| start["at"] }.drop(@size.to_i)
        like.to_h do |key, value|
          next [key, value && 0] unless value && INHERITED.include?(key)

          last = retired.sum { |pid| @channel.read("#{pid}.retired").fetch(key) }
          [key, last - replacements.sum { |start| start.fetch("counters").fetch(key) }]
        end
      end

      # A dead worker is a zombie until its master waits for it, and a signal still reaches it.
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
