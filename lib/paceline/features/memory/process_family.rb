# frozen_string_literal: true

module Paceline
  module Memory
    # The processes that are followed: those that were named, and their descendants.
    # One that is followed stays so when its parent ends.
    class ProcessFamily
      # A new process may yet change its command line, so it is looked at this often. The others take turns.
      FIRST_LOOKS = 3
      TURNS = 20

      # The targets that no process has matched so far.
      attr_reader :unmatched #: Array[String]

      # @rbs @source: ProcSource | PsSource
      # @rbs @names: Array[String]
      # @rbs @followed: Hash[Integer, WatchedProcess]
      # @rbs @ages: Hash[Integer, Integer]
      # @rbs @ours: Array[Integer]

      #: (Array[String], ProcSource | PsSource) -> void
      def initialize(targets, source)
        @source = source
        ids, @names = targets.partition { |target| target.match?(/\A\d+\z/) }
        @unmatched = @names.dup
        @ages = {}
        source.pids
        @ours = lineage(Process.pid)
        @followed = ids.to_h do |id|
          [id.to_i, source.entry(id.to_i) || raise(InputError, "There is no process #{id}. Give the id of one that runs, or a name.")]
        end
      end

      # Those that live now.
      #
      #: () -> Array[WatchedProcess]
      def look
        @ages = @source.pids.to_h { |pid| [pid, @ages.fetch(pid, -1) + 1] }
        @followed = @followed.values.filter_map { |known| @source.entry(known.pid)&.then { |now| now if now.born == known.born } }
          .to_h { |entry| [entry.pid, entry] }
        due = @ages.select { |pid, age| !@followed.key?(pid) && (age < FIRST_LOOKS || ((age + pid) % TURNS).zero?) }
        adopt((due.keys - [Process.pid]).filter_map { |pid| @source.entry(pid) })
        @followed.values.sort_by(&:pid)
      end

      # A name may always match again.
      #
      #: () -> bool
      def extinct? = @names.empty? && @followed.empty?

      private

      #: (Array[WatchedProcess]) -> void
      def adopt(strangers)
        found = strangers.select { |entry| named?(entry) || @followed.key?(entry.parent) }
        until found.empty?
          found.each { |entry| @followed[entry.pid] = entry }
          found = strangers.select { |entry| !@followed.key?(entry.pid) && @followed.key?(entry.parent) }
        end
      end

      # The shell that started Paceline has the names in its command line too.
      #
      #: (WatchedProcess) -> bool
      def named?(entry)
        return false if @names.empty? || @ours.include?(entry.pid)

        command = @source.command(entry.pid)
        matched = @names.select { |name| entry.program == name || command.include?(name) }
        @unmatched -= matched
        matched.any?
      end

      #: (Integer) -> Array[Integer]
      def lineage(pid)
        entry = @source.entry(pid) if pid.positive?
        entry ? [pid] + lineage(entry.parent) : []
      end
    end
  end
end
