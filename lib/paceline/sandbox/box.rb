# frozen_string_literal: true

require "fileutils"
require "pathname"

module Paceline
  module Sandbox
    # A private copy of an app with its data. Everything that an app writes goes
    # to its box:
    #
    #     tree/     the copy of the checkout
    #     data/     its databases
    #     outside/  stand-ins for databases, caches and uploads that it keeps elsewhere
    class Box
      # An app may read from beside its folder, as with `gem "x", path: "../x"`. So
      # this many folders above it are rebuilt, with links to their other entries.
      LEVELS = 3
      MAX_NEIGHBOURS = 300

      attr_reader :dir #: String

      # The folder that this is a copy of.
      attr_reader :origin #: String

      # The copy of that folder.
      attr_reader :root #: String

      #: (String, String) -> void
      def initialize(dir, origin)
        @dir = dir
        @origin = origin
        @root = File.join(dir, "tree", *origin.split("/").reject(&:empty?).last(LEVELS))
      end

      #: () -> String
      def data = File.join(dir, "data")

      # `leave_out` are patterns relative to the app, or absolute paths.
      #
      #: (Array[String]) -> void
      def fill(leave_out)
        Mirror.new(Listing.new(origin, leave_out: leave_out), root).sync
        FileUtils.mkdir_p([data, *%w[log tmp/pids tmp/cache tmp/sockets].map { |name| File.join(root, name) }])
        Pathname(root).ascend.zip(Pathname(origin).ascend).drop(1).first(LEVELS).each do |copy, original|
          link_neighbours(original.to_s, copy.to_s) if original
        end
      end

      # Makes this box like another again, but for the named parts of that one.
      #
      #: (Box, ?except: Array[String]) -> void
      def reset_to(template, except: [])
        Mirror.new(Listing.new(template.dir, leave_out: except, verbatim: true), dir).sync
      end

      # A build may install packages, so it gets a copy of them in place of the link.
      #
      #: () -> void
      def own_packages
        path = File.join(root, "node_modules")
        return unless File.symlink?(path)

        original = File.readlink(path)
        File.delete(path)
        FileUtils.cp_r(original, path, preserve: true)
      end

      # The place in the original that a path in the copy stands for.
      #
      #: (String) -> String
      def original(path)
        full = File.expand_path(path, root)
        full.start_with?("#{dir}/") ? File.expand_path(Pathname(full).relative_path_from(Pathname(root)).to_s, origin) : full
      end

      private

      #: (String, String) -> void
      def link_neighbours(original, copy)
        names = Dir.children(original) - Dir.children(copy) - [".git"]
        names.each { |name| File.symlink(File.join(original, name), File.join(copy, name)) } if names.size <= MAX_NEIGHBOURS
      rescue Errno::EACCES
        nil
      end
    end
  end
end
