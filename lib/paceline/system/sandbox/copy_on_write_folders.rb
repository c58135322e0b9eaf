# frozen_string_literal: true

module Paceline
  module Sandbox
    # Finds the folders to mount an overlay file system on, so that everything that the user may
    # write to is copy-on-write.
    # An overlay cannot contain another mount. In a user namespace it also cannot copy another
    # user's folder. So the folders below those need overlays of their own.
    class CopyOnWriteFolders
      SYSTEM = %r{
        \A/(proc|sys|dev|run|boot|etc|snap|nix|lost\+found|s?bin|lib\w*|
          usr/(s?bin|lib\w*|include))\z
      }x

      # File systems that can hang when they are read, or that cannot be written to.
      SKIPPED_TYPES = /fuse|nfs|cifs|smb|autofs|squashfs|9p/
      DEPTH = 5
      MAX_PER_LEVEL = 3000
      MAX_FOLDERS = 100

      # @rbs @mounts: Hash[String, String]

      #: () -> void
      def initialize
        @mounts = Host::KernelFiles.new.mounts
      end

      # A folder comes before the folders inside it.
      #
      #: () -> Array[String]
      def folders
        found = [] #: Array[String]
        level = ["/"]
        DEPTH.times do
          level = level.flat_map { |folder| children(folder) }.first(MAX_PER_LEVEL)
          found += level.select { |folder| wanted?(folder, found) }
          level = level.select { |folder| holds_mounts?(folder) || !own?(folder) }
        end
        found.first(MAX_FOLDERS)
      end

      private

      #: (String) -> Array[String]
      def children(folder)
        paths = Dir.children(folder).select(&:valid_encoding?).map { File.join(folder, _1) }
        usable = paths.grep_v(SYSTEM).reject { |path| @mounts[path]&.match?(SKIPPED_TYPES) }
        usable.select { |path| File.directory?(path) && !File.symlink?(path) }
      rescue SystemCallError
        []
      end

      #: (String, Array[String]) -> bool
      def wanted?(folder, found)
        return false if holds_mounts?(folder) || !File.writable?(folder)

        !(own?(folder) && found.include?(File.dirname(folder)))
      end

      #: (String) -> bool
      def holds_mounts?(folder) = @mounts.keys.any? { |point| point.start_with?("#{folder}/") }

      #: (String) -> bool
      def own?(folder)
        Process.euid.zero? || (File.owned?(folder) && File.stat(folder).gid == Process.egid)
      rescue SystemCallError
        true
      end
    end
  end
end
