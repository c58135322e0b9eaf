# frozen_string_literal: true

module Paceline
  module Sandbox
    # What a copy of an app's folder is to hold. Nothing in the copy may lead back
    # to a place that the app writes to, so a link that leaves the folder is
    # replaced by what it points to.
    class Listing
      # Installed packages are large and only read, so they are linked, not copied.
      SHARED = %w[node_modules vendor/bundle].freeze #: Array[String]
      SKIPPED = %r{(\A|/)(\.git|\.paceline)\z|\A(log/.*\.log|tmp/(cache|pids|sockets)/)|(\A|/)log/[^/]*\.log[\d.]*\z}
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

      # A `verbatim` listing is of one of Paceline's own copies, whose links are safe.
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

      #: (String, String?, Array[String]) -> void
      def walk(folder, prefix, trail)
        Dir.each_child(folder) do |name|
          relative = prefix ? "#{prefix}/#{name}" : name
          add(File.join(folder, name), relative, trail) unless skipped?(File.join(folder, name), relative)
        rescue Errno::ENOENT, Errno::EACCES, Errno::ELOOP
          next
        end
      end

      #: (String, String) -> bool
      def skipped?(path, relative)
        @leave_out.any? { |pattern| pattern == path || File.fnmatch?(pattern, relative.scrub, File::FNM_PATHNAME) } ||
          (!@verbatim && relative.scrub.match?(SKIPPED))
      end

      #: (String, String, Array[String]) -> void
      def add(path, relative, trail)
        stat = File.lstat(path)
        return links[relative] = File.realpath(path) if SHARED.any? { |name| "/#{relative}".end_with?("/#{name}") }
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
        return if @verbatim || ((@bytes += bytes) <= MAX_GB << 30 && entries.size <= MAX_FILES)

        largest, = entries.group_by { |relative, _| relative[%r{\A[^/]*}] }
          .max_by { |_, files| files.sum { |_, (_, stat)| stat.size + 65_536 } }
        raise InputError, "#{@root} holds more than #{MAX_GB} GB or #{MAX_FILES} files, and each variant needs a copy. " \
          "Name what the app can do without in paceline.yml, as in `leave_out: [#{largest}]`."
      end
    end
  end
end
