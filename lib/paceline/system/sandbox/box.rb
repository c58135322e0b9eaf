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
    #     tmp/      its TMPDIR
    #
    # What it writes to the rest of the disk goes to the box's Layer.
    class Box
      # An app may read from beside its folder, as with `gem "x", path: "../x"`. So
      # this many folders above it are rebuilt, to hold its neighbours.
      LEVELS = 4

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

      #: () -> String
      def tmp = File.join(dir, "tmp")

      #: () -> Layer
      def layer = Layer.new("#{dir}.layer")

      # `leave_out` are patterns relative to the app, or absolute paths. `beside`
      # are more neighbours than those that can be found.
      #
      #: (Array[String], ?beside: Array[String]) -> void
      def fill(leave_out, beside: [])
        neighbours = Neighbours.new(origin)
        neighbours.to_copy(beside).each { |path| copy_neighbour(path, leave_out) }
        Mirror.new(Listing.new(origin, leave_out: leave_out), root).sync
        FileUtils.mkdir_p([data, tmp, *%w[log tmp/pids tmp/cache tmp/sockets].map { |name| File.join(root, name) }])
        neighbours.bundle(ENV["BUNDLE_PATH"])&.then { |path| link_neighbour(path) }
      end

      # Makes this box like another again, but for the named parts of that one.
      #
      #: (Box, ?except: Array[String]) -> void
      def reset_to(template, except: [])
        Mirror.new(Listing.new(template.dir, leave_out: except, verbatim: true), dir).sync
        layer.reset_to(template.layer)
      end

      #: () -> void
      def remove = FileUtils.rm_rf([dir, "#{dir}.bootsnap", layer.dir])

      # A build may install packages, so it gets copies of these folders, at any depth, in place of the links.
      #
      #: (Array[String]) -> void
      def own_packages(names)
        Listing.new(dir, verbatim: true).links.each do |relative, original|
          path = File.join(dir, relative)
          next unless File.symlink?(path) && names.any? { |name| path.end_with?("/#{name}") }

          File.delete(path)
          FileUtils.cp_r(original, path, preserve: true)
        end
      end

      # The place in the original that a path in the copy stands for.
      #
      #: (String) -> String
      def original(path)
        full = File.expand_path(path.dup.force_encoding(root.encoding), root)
        full.start_with?("#{dir}/") ? File.expand_path(Pathname(full).relative_path_from(Pathname(root)).to_s, origin) : full
      end

      private

      #: (String, Array[String]) -> void
      def copy_neighbour(path, leave_out)
        copy = place(path) or return
        return FileUtils.cp(path, copy) if File.file?(path) && !File.exist?(copy)

        Mirror.new(Listing.new(path, leave_out: [origin, *leave_out.grep(%r{\A/})]), copy).sync if File.directory?(path)
      end

      #: (String) -> void
      def link_neighbour(path)
        copy = place(path)
        File.symlink(path, copy) if copy && !File.exist?(copy) && !File.symlink?(copy)
      end

      # Where a path beside the app goes in the box, unless it is too far up.
      #
      #: (String) -> String?
      def place(path)
        copy = File.expand_path(Pathname(path).relative_path_from(Pathname(origin)).to_s, root)
        return unless "#{copy}/".start_with?("#{dir}/tree/")

        FileUtils.mkdir_p(File.dirname(copy))
        copy
      end
    end
  end
end
