# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # Holds what the processes of one box have written outside it, on a system where the rest of
    # the disk is copy-on-write. For each covered folder it has the `upper` and `work` folders that
    # an overlay file system needs.
    class CopyOnWriteLayer
      attr_reader :dir #: String

      #: (String) -> void
      def initialize(dir)
        @dir = dir
      end

      # Makes a place in the layer for each folder that still exists.
      #
      #: (Array[String]) -> Hash[String, String]
      def cover(folders)
        folders.filter_map do |folder|
          mode = File.stat(folder).mode
          place = File.join(dir, Seed.derive(folder).to_s(36))
          FileUtils.mkdir_p(["#{place}/upper", "#{place}/work"])
          File.chmod(mode | 0o700, "#{place}/upper")
          [folder, place] #: [String, String]
        rescue Errno::ENOENT, Errno::EACCES
          nil
        end.to_h
      end

      # An overlay leaves files in `work` that would keep the next one from being mounted.
      #
      #: () -> void
      def clear_work = FileUtils.rm_rf(folders_named("work"))

      #: () -> bool
      def empty? = written.empty?

      # An overlay marks deleted files with special files and attributes. Only `cp` copies those.
      #
      #: (CopyOnWriteLayer) -> void
      def reset_to(other)
        FileUtils.rm_rf(written)
        other.written.each do |upper|
          target = File.join(dir, upper.delete_prefix(other.dir))
          FileUtils.mkdir_p(target)
          next if system("cp", "-a", "#{upper}/.", target, err: File::NULL)

          raise Error.new("Cannot copy the files that the app keeps outside its folder to " \
            "#{target}.", code: :setup_failed)
        end
      end

      protected

      #: () -> Array[String]
      def written = folders_named("upper").reject { |upper| Dir.empty?(upper) }

      private

      #: (String) -> Array[String]
      def folders_named(name) = Dir.glob("*/#{name}", base: dir).map { |path| File.join(dir, path) }
    end
  end
end
