# frozen_string_literal: true

require "digest"
require "find"

module Paceline
  module Run
    # A digest of the code in a folder, which is the same on any machine. It covers
    # what git tracks, and other source files, but nothing that running the code writes.
    class Tree
      SOURCE = /
        (\.(rb|ru|rake|gemspec|lock|ya?ml|erb|haml|slim|j?builder|[cm]?js|[jt]sx|ts|s?css|
        c|h|cpp|rs|go|py|sh|sql)|Gemfile|\.ruby-version)\z
      /x
      NO_CODE = %r{(\A|/)(\.git|node_modules|vendor/bundle|storage)(/|\z)}

      # Reading more than this would slow down every run.
      MAX_FILES = 50_000
      MAX_BYTES = 4 << 20

      # @rbs @dir: String

      # A digest of one file. For a large file, its size is enough.
      #
      #: (String) -> String
      def self.file(path)
        (File.size(path) > MAX_BYTES) ? File.size(path).to_s : Digest::SHA256.file(path).hexdigest
      rescue SystemCallError
        "unreadable"
      end

      #: (String) -> void
      def initialize(dir)
        @dir = dir
      end

      # Nil if there are too many files.
      #
      #: () -> String?
      def digest
        tracked = git("--cached")
        paths = tracked.empty? ? walk : tracked + git("--others", "--exclude-standard").grep(SOURCE)
        return if paths.nil? || paths.size > MAX_FILES

        files = paths.uniq.sort.select { |path| code?(path) && File.file?(File.join(@dir, path)) }
        entries = files.map { |path| "#{path}\0#{Tree.file(File.join(@dir, path))}" }
        Digest::SHA256.hexdigest(entries.join("\0"))[0, 16]
      end

      private

      #: (String) -> bool
      def code?(path) = !path.match?(NO_CODE) && !path.match?(Sandbox::Repository::BUILT)

      #: (*String) -> Array[String]
      def git(*options)
        Sandbox::Git.new(@dir).run?("ls-files", "-z", *options).to_s.split("\0")
      rescue Sandbox::Git::Missing, SystemCallError
        []
      end

      #: () -> Array[String]?
      def walk
        paths = [] #: Array[String]
        root = File.join(@dir, "")
        Find.find(root) do |path|
          relative = path.scrub.delete_prefix(root)
          hidden_folder = File.basename(relative).start_with?(".") && File.directory?(path)
          Find.prune if hidden_folder || !code?(relative)
          paths << relative
          return nil if paths.size > MAX_FILES
        end
        paths.grep(SOURCE)
      end
    end
  end
end
