# frozen_string_literal: true

require "fileutils"

module Paceline
  module Cache
    # What a step changed in its box. The content of its files is in the folder of an entry.
    class Outputs
      # A path in these is never followed, so it may be that of an earlier run.
      THROWAWAY = %r{\A\.bootsnap/|/tmp/cache/|\.log\z}
      BLOCK_BYTES = 4096
      CHUNK_BYTES = 1 << 20

      attr_reader :bytes #: Integer

      # @rbs @removed: Array[String]
      # @rbs @folders: Hash[String, Integer]
      # @rbs @links: Hash[String, String]
      # @rbs @files: Hash[String, [Integer, Time, Integer]]

      #: (Snapshot, Snapshot) -> void
      def initialize(before, after)
        @removed = before.stats.reject { |name, stat| after.stats[name]&.ftype == stat.ftype }.keys
        @folders = {}
        @links = {}
        @files = {}
        @bytes = 0
        after.changed_since(before).each { |name| add(name, after) }
      end

      #: () -> Array[String]
      def names = @removed + @folders.keys + @links.keys + @files.keys

      # True if a result holds the text, such as a path that only this run has.
      #
      #: (String, String) -> bool
      def mention?(text, box)
        return true if @links.values.any? { |target| target.include?(text.b) }

        @files.keys.grep_v(THROWAWAY).any? { |name| holds?(box.b + name, text.b) }
      end

      #: (String, String) -> void
      def save(box, entry)
        @files.each_key.with_index do |name, number|
          IO.copy_stream(box.b + name, File.join(entry, number.to_s))
        end
      end

      # False if a file of the entry is missing or cut short, as after a power cut.
      #
      #: (String) -> bool
      def whole?(entry)
        @files.each_value.with_index.all? do |(_, _, size), number|
          Fingerprints.stat(File.join(entry, number.to_s))&.size == size
        end
      end

      #: (String, String) -> void
      def restore(entry, box)
        dir = box.b
        FileUtils.rm_rf((@removed + @links.keys).map { |name| dir + name })
        @folders.each { |name, mode| restore_folder(dir + name, mode) }
        @links.each { |name, target| File.symlink(target, dir + name) }
        @files.each_with_index do |(name, (mode, time, _)), number|
          restore_file(File.join(entry, number.to_s), dir + name, mode, time)
        end
      end

      private

      #: (String, Snapshot) -> void
      def add(name, after)
        stat = after.stats.fetch(name)
        @bytes += BLOCK_BYTES + stat.size
        case stat.ftype
        when "directory" then @folders[name] = stat.mode
        when "link" then @links[name] = File.readlink(after.path(name)).b
        when "file" then @files[name] = [stat.mode, stat.mtime, stat.size]
        end
      end

      #: (String, String) -> bool
      def holds?(path, text)
        File.open(path, "rb") do |file|
          (0..file.size - 1).step(CHUNK_BYTES).any? do |offset|
            file.pread(CHUNK_BYTES + text.bytesize, offset).include?(text)
          end
        end
      end

      #: (String, Integer) -> void
      def restore_folder(path, mode)
        FileUtils.mkdir_p(path)
        File.chmod(mode | 0o700, path)
      end

      # A folder in Bootsnap's cache may be one that an earlier step did not make this time.
      #
      #: (String, String, Integer, Time) -> void
      def restore_file(source, path, mode, time)
        File.exist?(path) ? File.delete(path) : FileUtils.mkdir_p(File.dirname(path))
        IO.copy_stream(source, path)
        File.chmod(mode, path)
        File.utime(time, time, path)
      end
    end
  end
end
