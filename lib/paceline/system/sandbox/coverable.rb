# frozen_string_literal: true

module Paceline
  module Sandbox
    # Finds the folders that an overlay can cover, so that all that the user may write to
    # is copy-on-write. An overlay cannot hold another mount. In a user's own namespace it
    # also cannot copy another user's folder, so the folders below one need their own.
    class Coverable
      SYSTEM = %r{\A/(proc|sys|dev|run|boot|etc|snap|nix|lost\+found|s?bin|lib\w*|usr/(s?bin|lib\w*|include))\z}

      # Looking into these can hang, or they cannot be written to.
      UNFIT = /fuse|nfs|cifs|smb|autofs|squashfs|9p/
      DEPTH = 5
      MOST_LOOKS = 3000
      MOST_FOLDERS = 100

      # @rbs @mounts: Hash[String, String]

      #: () -> void
      def initialize
        @mounts = Host::KernelFiles.new.mounts
      end

      # Each comes before those below it.
      #
      #: () -> Array[String]
      def folders
        found = [] #: Array[String]
        level = ["/"]
        DEPTH.times do
          level = level.flat_map { |folder| children(folder) }.first(MOST_LOOKS)
          found += level.select { |folder| wanted?(folder, found) }
          level = level.select { |folder| holds_mounts?(folder) || !own?(folder) }
        end
        found.first(MOST_FOLDERS)
      end

      private

      #: (String) -> Array[String]
      def children(folder)
        paths = Dir.children(folder).select(&:valid_encoding?).map { |name| File.join(folder, name) }
        fit = paths.grep_v(SYSTEM).reject { |path| @mounts[path]&.match?(UNFIT) }
        fit.select { |path| File.directory?(path) && !File.symlink?(path) }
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
