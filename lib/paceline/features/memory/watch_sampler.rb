# frozen_string_literal: true

module Paceline
  module Memory
    # Turns processes into rows of figures. The kernel walks all of a process's pages
    # for its PSS, so large ones take turns, and in between follow their anonymous pages.
    class WatchSampler
      COLUMNS = %w[seconds pid parent name pss_mb rss_mb private_mb peak_mb virtual_mb swap_mb cpu_percent].freeze #: Array[String]
      SIZES = %w[pss rss private peak virtual swap].freeze #: Array[String]

      # The share of a core that those walks may take.
      WALKING = 0.005

      Walk = Struct.new(
        :at, #: Float
        :anonymous, #: Integer
        :pages #: Hash[String, Integer]
      )

      # @rbs @source: ProcSource | PsSource
      # @rbs @began: Float
      # @rbs @at: Float
      # @rbs @credit: Float
      # @rbs @before: Hash[Integer, WatchedProcess]
      # @rbs @walks: Hash[Integer, Walk]

      #: (ProcSource | PsSource) -> void
      def initialize(source)
        @source = source
        @began = @at = Clock.now
        @credit = 0.0
        @before = {}
        @walks = {}
      end

      #: (Array[WatchedProcess]) -> Array[Hash[String, untyped]]
      def rows(entries)
        now = Clock.now
        statuses = entries.to_h { |entry| [entry.pid, @source.status(entry.pid)] }.reject { |_, status| status.empty? }
        walk(statuses, now)
        entries.filter_map { |entry| statuses[entry.pid]&.then { |status| row(entry, status, now) } }.tap do
          @before = entries.to_h { |entry| [entry.pid, entry] }
          @at = now
        end
      end

      private

      # New processes are walked at once, and then those that have waited longest.
      #
      #: (Hash[Integer, Hash[String, Integer]], Float) -> void
      def walk(statuses, now)
        @walks = @walks.slice(*statuses.keys)
        @credit = [@credit, 0.0].min + (now - @at) * WALKING
        statuses.sort_by { |pid, _| @walks[pid]&.at || -1.0 }.each do |pid, status|
          known = @walks.key?(pid)
          break if known && @credit <= 0

          cpu = Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID)
          @walks[pid] = Walk.new(now, status["anonymous"].to_i, @source.pages(pid))
          @credit -= Process.clock_gettime(Process::CLOCK_THREAD_CPUTIME_ID) - cpu if known
        end
      end

      # A command line may hold a secret, so only its first word is kept.
      #
      #: (WatchedProcess, Hash[String, Integer], Float) -> Hash[String, untyped]
      def row(entry, status, now)
        walk = @walks.fetch(entry.pid)
        gained = status["anonymous"].to_i - walk.anonymous
        bytes = status.merge(walk.pages.transform_values { |size| (size + gained).clamp(0, status["rss"].to_i) })
        name = File.basename(@source.command(entry.pid)[/\A[^\s:]+/] || entry.program)
        cpu = @before[entry.pid]&.then { |before| ([entry.cpu_seconds - before.cpu_seconds, 0.0].max * 100 / (now - @at)).round(1) }
        sizes = SIZES.map { |size| bytes[size]&.fdiv(1 << 20)&.round(2) }
        COLUMNS.zip([(now - @began).round(3), entry.pid, entry.parent, Figures.printable(name), *sizes, cpu]).to_h
      end
    end
  end
end
