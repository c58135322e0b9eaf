# frozen_string_literal: true

require "openssl"

module Paceline
  module Cache
    # Describes what is at a path, so that any change to it gives another description.
    class Fingerprints
      # The time of a file's last change comes from a coarse clock. A file system without
      # fractions of a second may round it by more.
      TICK = 0.05
      COARSE_TICK = 2.0

      FOLDER = "folder"
      LINK = "link "

      # @rbs @digests: Hash[String, String]

      # Nil if nothing is there.
      #
      #: (String) -> File::Stat?
      def self.stat(path)
        File.lstat(path) if File.exist?(path) || File.symlink?(path)
      rescue SystemCallError
        nil
      end

      # An edit can keep a file's size and mtime, but no program can keep its ctime.
      #
      #: (File::Stat) -> String
      def self.stamp(stat)
        changed = stat.ctime
        "#{stat.ino} #{stat.size} #{stat.mtime.to_i} #{changed.to_i}.#{changed.nsec}"
      end

      # True if any change from `time` on must give it another stamp.
      #
      #: (File::Stat, Time) -> bool
      def self.older?(stat, time) = stat.ctime < time - (stat.ctime.nsec.zero? ? COARSE_TICK : TICK)

      #: (Array[String]) -> String
      def self.listing(names) = "#{FOLDER} #{Store.key(names.map(&:b).sort)}"

      #: () -> void
      def initialize
        @digests = {}
      end

      # A `copy` is new in each run, so it is described by its content, and other files by their
      # stamp. The names in a folder count only if it was `listed`.
      #
      #: (String, File::Stat?, copy: bool, ?listed: bool) -> String?
      def of(path, stat, copy:, listed: false)
        return unless stat
        return "#{LINK}#{File.readlink(path).b}" if stat.symlink?
        return FOLDER if stat.directory? && !listed
        return stat.ftype unless stat.file? || stat.directory?
        return Fingerprints.stamp(stat) unless copy

        stat.file? ? "#{stat.mode} #{digest(path, stat)}" : Fingerprints.listing(Dir.children(path))
      rescue Errno::EACCES
        "unreadable"
      end

      private

      #: (String, File::Stat) -> String
      def digest(path, stat)
        stamp = Fingerprints.stamp(stat)
        @digests.fetch(stamp) do
          settled = Fingerprints.older?(stat, Time.now)
          digest = OpenSSL::Digest.new("SHA256").file(path).base64digest
          @digests[stamp] = digest if settled
          digest
        end
      end
    end
  end
end
