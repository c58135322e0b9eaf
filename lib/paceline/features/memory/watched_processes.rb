# frozen_string_literal: true

module Paceline
  module Memory
    # The processes that are followed: those that were named, and their descendants.
    # A process is still followed after its parent ends.
    class WatchedProcesses
      # A new process may still change its command line, so it is checked at its first looks.
      # Older ones are checked in turn.
      FIRST_LOOKS = 3
      TURNS = 20

      # The targets that no process has matched so far.
      attr_reader :unmatched #: Array[String]

      # @rbs @source: Host::ProcFs::reader
      # @rbs @names: Array[String]
      # @rbs @followed: Hash[Integer, Host::ProcessStat]
      # @rbs @ages: Hash[Integer, Integer]
      # @rbs @ours: Array[Integer]

      #: (Array[String], Host::ProcFs::reader) -> void
      def initialize(targets, source)
        @source = source
        ids, @names = targets.partition { |target| target.match?(/\A\d+\z/) }
        @unmatched = @names.dup
        @ages = {}
        source.pids
        @ours = ancestors(Process.pid)
        @followed = ids.to_h do |id|
          process = living(id.to_i) or
            raise InputError.new("There is no process #{id}.", code: :not_found,
              remedy: "Give the id of one that runs, or a name.")
          [process.pid, process]
        end
      end

      # Those that live now.
      #
      #: () -> Array[Host::ProcessStat]
      def look
        @ages = @source.pids.to_h { |pid| [pid, @ages.fetch(pid, -1) + 1] }
        @followed = @followed.filter_map { |_, known| again(known) }.to_h { |now| [now.pid, now] }
        due = @ages.select { |pid, age| age < FIRST_LOOKS || ((age + pid) % TURNS).zero? }
        adopt((due.keys - @followed.keys - [Process.pid]).filter_map { |pid| living(pid) })
        @followed.values.sort_by(&:pid)
      end

      # Never true for a name, which a new process may match.
      #
      #: () -> bool
      def all_ended? = @names.empty? && @followed.empty?

      private

      #: (Integer) -> Host::ProcessStat?
      def living(pid)
        process = @source.stat(pid)
        process if process&.alive?
      end

      # The same process as it is now. Nil if it has ended, even if another one has its id.
      #
      #: (Host::ProcessStat) -> Host::ProcessStat?
      def again(known)
        now = living(known.pid)
        now if now&.started_at == known.started_at
      end

      #: (Array[Host::ProcessStat]) -> void
      def adopt(others)
        found = others.select { |entry| named?(entry) || @followed.key?(entry.parent) }
        until found.empty?
          found.each { |entry| @followed[entry.pid] = entry }
          found = others.select { !@followed.key?(_1.pid) && @followed.key?(_1.parent) }
        end
      end

      # The shell that started Paceline has the names in its command line too.
      #
      #: (Host::ProcessStat) -> bool
      def named?(entry)
        return false if @names.empty? || @ours.include?(entry.pid)

        command = @source.command(entry.pid)
        matched = @names.select { |name| entry.name == name || command.include?(name) }
        @unmatched -= matched
        matched.any?
      end

      #: (Integer) -> Array[Integer]
      def ancestors(pid)
        entry = living(pid) if pid.positive?
        entry ? [pid] + ancestors(entry.parent) : []
      end
    end
  end
end
