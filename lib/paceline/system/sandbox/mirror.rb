# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # Makes a folder match a listing. It copies only what differs.
    class Mirror
      # @rbs @listing: Listing
      # @rbs @target: String
      # @rbs @by_content: bool

      # Files are compared by their size and time, unless it is to be `by_content`.
      #
      #: (Listing, String, ?by_content: bool) -> void
      def initialize(listing, target, by_content: false)
        @by_content = by_content
        @listing = listing
        @target = target
      end

      # Also removes what the listing does not have.
      #
      #: () -> void
      def sync
        FileUtils.mkdir_p(@target)
        prune(@target, nil)
        copy(@listing.entries.keys)
        @listing.links.each do |relative, link|
          path = File.join(@target, relative)
          File.symlink(link, path) unless File.symlink?(path)
        end
      end

      #: (Array[String]) -> void
      def copy(relatives)
        relatives.each do |relative|
          source, stat = @listing.entries.fetch(relative)
          path = File.join(@target, relative)
          stat.directory? ? FileUtils.mkdir_p(path) : copy_file(source, stat, path)
        end
      end

      private

      #: (String, String?) -> void
      def prune(folder, prefix)
        File.chmod(0o777 & ~File.umask, folder) if @by_content
        Dir.each_child(folder) do |name|
          path = File.join(folder, name)
          relative = prefix ? "#{prefix}/#{name}" : name
          stat = File.lstat(path)
          wanted = if stat.symlink?
            @listing.links[relative] == File.readlink(path)
          else
            @listing.entries[relative]&.last&.ftype == stat.ftype
          end
          next FileUtils.rm_rf(path) unless wanted

          prune(path, relative) if stat.directory?
        end
      end

      # The copy is writable, even if the checkout is not. It keeps the file's time, which the next
      # sync and the app's caches compare.
      #
      #: (String, File::Stat, String) -> void
      def copy_file(source, stat, path)
        return if !@by_content && up_to_date?(path, stat)

        write(source, path) unless @by_content && same_content?(source, path)
        File.chmod(stat.mode & 0o777 | 0o600, path)
        File.utime(stat.atime, stat.mtime, path)
      rescue Errno::ENOENT
        FileUtils.rm_f(path) # The source has just gone, as a database's write-ahead log does.
      end

      #: (String, String) -> void
      def write(source, path)
        FileUtils.rm_f(path)
        FileUtils.mkdir_p(File.dirname(path))
        File.exist?("#{source}-wal") ? SqliteFile.copy(source, path) : IO.copy_stream(source, path)
      end

      # A write to a file with several names would change them all.
      #
      #: (String, String) -> bool
      def same_content?(source, path)
        return false unless File.file?(path) && File.readable?(path) && File.stat(path).nlink == 1

        !File.exist?("#{source}-wal") && FileUtils.compare_file(source, path)
      end

      #: (String, File::Stat) -> bool
      def up_to_date?(path, original)
        File.file?(path) && File.size(path) == original.size && File.mtime(path) == original.mtime
      end
    end
  end
end
