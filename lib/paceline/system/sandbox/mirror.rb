# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # Makes a folder hold what a listing says, copying only what differs.
    class Mirror
      # @rbs @listing: Listing
      # @rbs @target: String

      #: (Listing, String) -> void
      def initialize(listing, target)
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

      # The copy can be written to, also where the checkout cannot. It keeps its
      # time, which is how the next sync knows it, and how caches know it.
      #
      #: (String, File::Stat, String) -> void
      def copy_file(source, stat, path)
        return if File.file?(path) && File.stat(path).then { |own| own.size == stat.size && own.mtime == stat.mtime }

        FileUtils.rm_f(path)
        FileUtils.mkdir_p(File.dirname(path))
        File.exist?("#{source}-wal") ? SqliteFile.copy(source, path) : IO.copy_stream(source, path)
        File.chmod(stat.mode & 0o777 | 0o600, path)
        File.utime(stat.atime, stat.mtime, path)
      rescue Errno::ENOENT
        nil
      end
    end
  end
end
