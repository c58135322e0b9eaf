# frozen_string_literal: true

module Paceline
  module Sandbox
    # The files that a copy of an app's folder is to have. A write to the copy must never reach the
    # original. So a link that leaves the folder is replaced by what it points to.
    class Listing
      # Installed packages are large and only read, so they are linked, not copied.
      SHARED = %w[node_modules vendor/bundle].freeze #: Array[String]
      SKIPPED = Regexp.union(
        %r{(\A|/)(\.git|\.paceline)\z},
        %r{\A(log/.*\.log|tmp/(cache|pids|sockets)/)},
        %r{(\A|/)log/[^/]*\.log[\d.]*\z}
      )
      MAX_FILES = 300_000
      MAX_GB = 20

      # By relative path: the real path and the status of each folder and file.
      attr_reader :entries #: Hash[String, [String, File::Stat]]

      # By relative path: the target of each link.
      attr_reader :links #: Hash[String, String]

      # @rbs @root: String
      # @rbs @leave_out: Array[String]
      # @rbs @verbatim: bool
      # @rbs @bytes: Integer

      # Use `verbatim` for one of Paceline's own copies. Its links are safe, and stay as they are.
      #
      #: (String, ?leave_out: Array[String], ?verbatim: bool) -> void
      def initialize(root, leave_out: [], verbatim: false)
        @root = File.realpath(root)
        @leave_out = leave_out
        @verbatim = verbatim
        @entries = {}
        @links = {}
        @bytes = 0
        walk(@root, nil, [@root])
      end

      private

      # `trail` has the folders that lead here, so that a link back to one is not followed.
      #
      #: (String, String?, Array[String]) -> void
      def walk(folder, prefix, trail)
        Dir.each_child(folder) do |name|
          relative = prefix ? "#{prefix}/#{name}" : name
          path = File.join(folder, name)
          add(path, relative, trail) unless skipped?(path, relative)
        rescue Errno::ENOENT, Errno::EACCES, Errno::ELOOP
          next
        end
      end

      #: (String, String) -> bool
      def skipped?(path, relative)
        name = relative.scrub
        return true if !@verbatim && name.match?(SKIPPED)

        @leave_out.any? { |left| left == path || File.fnmatch?(left, name, File::FNM_PATHNAME) }
      end

      #: (String) -> bool
      def shared?(relative) = SHARED.any? { |name| "/#{relative}".end_with?("/#{name}") }

      #: (String, String, Array[String]) -> void
      def add(path, relative, trail)
        stat = File.lstat(path)
        return links[relative] = File.realpath(path) if shared?(relative)
        return add_link(path, relative, trail) if stat.symlink?

        readable = stat.file? && File.readable?(path)
        return unless stat.directory? || readable

        entries[relative] = [path, stat]
        check_size(stat.size)
        walk(path, relative, trail + [path]) if stat.directory?
      end

      #: (String, String, Array[String]) -> void
      def add_link(path, relative, trail)
        return links[relative] = File.readlink(path) if @verbatim

        real = File.realpath(path)
        if "#{real}/".start_with?("#{@root}/")
          links[relative] = File.join("../" * relative.count("/") + ".", real.delete_prefix(@root))
        elsif trail.none? { |folder| "#{folder}/".start_with?(File.join(real, "")) }
          add(real, relative, trail)
        end
      end

      #: (Integer) -> void
      def check_size(bytes)
        @bytes += bytes
        return if @verbatim || (@bytes <= MAX_GB << 30 && entries.size <= MAX_FILES)

        raise InputError.new("#{@root} holds more than #{MAX_GB} GB or #{MAX_FILES} files, " \
          "and each variant needs a copy.", code: :too_large, file: @root,
          remedy: "Name what the app can do without in paceline.yml, as in `leave_out: " \
            "[#{largest_folder}]`.")
      end

      # Each file counts as 64 KB more, so that a folder of many small files can be the largest.
      #
      #: () -> String?
      def largest_folder
        by_folder = entries.group_by { |relative, _| relative[%r{\A[^/]*}] }
        by_folder.max_by { |_, files| files.sum { |_, (_, stat)| stat.size + 65_536 } }&.first
      end
    end
  end
end
