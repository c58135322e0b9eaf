# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # What the processes of one box have written outside it, where the rest of the disk
    # is copy-on-write. Each covered folder has the two folders here that an overlay needs.
    class Layer
      attr_reader :dir #: String

      #: (String) -> void
      def initialize(dir)
        @dir = dir
      end

      # Gives each folder its place in the layer, unless it has gone.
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

      # An overlay leaves marks that would keep the next one from being mounted.
      #
      #: () -> void
      def clear_work = FileUtils.rm_rf(Dir.glob("*/work", base: dir).map { |name| File.join(dir, name) })

      #: () -> bool
      def empty? = written.empty?

      # Only `cp` keeps the marks by which an overlay knows what was deleted.
      #
      #: (Layer) -> void
      def reset_to(other)
        FileUtils.rm_rf(written)
        other.written.each do |upper|
          target = File.join(dir, upper.delete_prefix(other.dir))
          FileUtils.mkdir_p(target)
          copied = system("cp", "-a", "#{upper}/.", target, err: File::NULL)
          raise Error, "Cannot copy the files that the app keeps outside its folder to #{target}." unless copied
        end
      end

      protected

      #: () -> Array[String]
      def written
        uppers = Dir.glob("*/upper", base: dir).map { |name| File.join(dir, name) }
        uppers.reject { |upper| Dir.empty?(upper) }
      end
    end
  end
end
