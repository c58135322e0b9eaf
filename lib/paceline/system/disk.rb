# frozen_string_literal: true

require "open3"
require "tempfile"
require "tmpdir"

module Paceline
  # A full disk can look like any failure: an empty log, a 500, a database that will not start.
  # This finds the disk behind such a failure, and names it.
  module Disk
    class Full < Error
      private

      #: () -> Symbol
      def default_code = :disk_full
    end

    NO_ROOM = [Errno::ENOSPC, Errno::EDQUOT].freeze #: Array[Class]

    # The messages of the system, Bundler, SQLite and MySQL. They are needed because a program may
    # free the room again before it ends.
    WORDING = /No space left on device|Disk quota exceeded|insufficient space|dis[ck] (?:is )?full/i
    TEST_BYTES = 256 << 10
    SCARCE_MB = 500

    class << self
      # Runs the block, and blames a full disk for its failure if there is one.
      # `folder` is where the block writes, beside TMPDIR.
      #
      #: [T] (?String?) { () -> T } -> T
      def watch(folder = nil)
        yield
      rescue => error
        raise full(File.join(folder, "run.json")) if folder && full?(folder)

        check(error)
        raise
      end

      # Raises `Full` if TMPDIR has no room, or if the error came from a full disk.
      #
      #: (?Exception?) -> void
      def check(error = nil)
        causes = Enumerator.produce(error) { |one| one&.cause }.take_while(&:itself).compact
        causes.grep(Full).each { |known| raise known, cause: nil }
        refused = causes.find { |one| NO_ROOM.include?(one.class) }
        path = refused&.message&.[](%r{ - \(?(/[^,\n]*)}, 1)
        raise full(path) if path
        raise full(workspaces) if full?(Dir.tmpdir)
        return unless error && causes.any? { |one| one.message.scrub.match?(WORDING) }

        cache = Sandbox::Workspace.cache
        raise full?(cache) ? full(cache) : suspected(error)
      end

      # A hint for a failure that gave no reason. The process may have filled the disk, and then
      # cleaned up.
      #
      #: () -> String?
      def doubt
        free = free_mb(Dir.tmpdir)
        return unless free && free < SCARCE_MB

        "#{name(Dir.tmpdir)} has only #{free} MB free, and may have been full. #{remedy}"
      end

      # Nil if `df` cannot tell.
      #
      #: (String) -> Integer?
      def free_mb(folder)
        _, free, = space(folder)
        free
      end

      private

      # What the name of each of Paceline's temporary folders starts with.
      #
      #: () -> String
      def workspaces = File.join(File.realpath(Dir.tmpdir), "paceline-")

      # A write also finds a quota, and a disk that has bytes left but no inodes.
      #
      #: (String) -> bool
      def full?(folder)
        Tempfile.create("paceline-", folder) { |file| file.write("\0" * TEST_BYTES) && file.flush }
        false
      rescue SystemCallError => error
        NO_ROOM.include?(error.class)
      end

      #: (String) -> Full
      def full(path)
        if path.start_with?(workspaces, File.join(Dir.tmpdir, "paceline-"))
          Full.new("#{name(Dir.tmpdir)} is full, and the copies of the code and the data go there.",
            file: Dir.tmpdir, remedy: remedy)
        elsif path.start_with?(Sandbox::Workspace.cache)
          Full.new("#{name(Sandbox::Workspace.cache)} is full.", file: Sandbox::Workspace.cache,
            remedy: "Make room, or set XDG_CACHE_HOME to a folder on another disk.")
        else
          Full.new("#{name(File.dirname(path))} is full.", file: File.dirname(path),
            remedy: "Make room, or name a folder on another disk with --out.")
        end
      end

      #: (Exception) -> Full
      def suspected(error)
        Full.new("#{error.message}\n#{name(Dir.tmpdir)} holds the copies of the code " \
          "and the data, and seems to have run out of room.", remedy: remedy)
      end

      #: () -> String
      def remedy
        "Make room, set TMPDIR to a folder on a larger disk, " \
          "or copy less with `leave_out:` in paceline.yml."
      end

      #: (String) -> String
      def name(folder)
        folder = File.dirname(folder) until File.exist?(folder)
        size, _, mount = space(folder)
        "The disk of #{folder}#{" (#{size} MB, mounted on #{mount})" if mount}"
      end

      # Its size and its free room in MB, and where it is mounted.
      #
      #: (String) -> [Integer, Integer, String]?
      def space(folder)
        output, = Open3.capture2e("df", "-Pk", folder)
        found = output.scrub.match(%r{(\d+) +\d+ +(-?\d+) +\d+% +(/.*)})
        [found[1].to_i >> 10, found[2].to_i >> 10, found[3].to_s] if found
      rescue SystemCallError
        nil
      end
    end
  end
end
