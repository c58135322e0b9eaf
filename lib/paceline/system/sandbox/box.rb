# frozen_string_literal: true

require "fileutils"
require "pathname"

module Paceline
  module Sandbox
    # A private copy of an app with its data. Everything that the app writes goes into its box:
    #
    #     tree/     the copy of the checkout
    #     data/     its databases
    #     outside/  replacements for databases, caches and uploads that it keeps elsewhere
    #     tmp/      its TMPDIR
    #
    # What it writes to the rest of the disk goes to the box's CopyOnWriteLayer.
    class Box
      # An app may read from outside its folder, as with `gem "x", path: "../x"`. So the copy also
      # has this many of the app's parent folders.
      LEVELS = 4

      # Rails expects these, and a checkout may lack them.
      APP_FOLDERS = %w[log tmp/pids tmp/cache tmp/sockets].freeze #: Array[String]

      attr_reader :dir #: String

      # The folder that this is a copy of.
      attr_reader :origin #: String

      # The copy of that folder.
      attr_reader :root #: String

      # @rbs @inherited: bool

      #: (String, String) -> void
      def initialize(dir, origin)
        @dir = dir
        @origin = origin
        @root = File.join(dir, "tree", *origin.split("/").reject(&:empty?).last(LEVELS))
        @inherited = false
      end

      #: () -> String
      def data = File.join(dir, "data")

      #: () -> String
      def tmp = File.join(dir, "tmp")

      # Bootsnap's folder. It is beside the box, so that a reset keeps it.
      #
      #: () -> String
      def boot_cache = "#{dir}.bootsnap"

      #: () -> CopyOnWriteLayer
      def layer = CopyOnWriteLayer.new("#{dir}.layer")

      # The block may move an earlier run's copy to the given path. Nothing in it is trusted:
      # `fill` or `reset_to` compares each file with its source, byte for byte.
      #
      #: () { (String) -> void } -> void
      def inherit
        FileUtils.mkdir_p(File.dirname(root))
        yield root
        @inherited = true
      end

      # Copies the app. `leave_out` has patterns relative to the app, or absolute paths. `beside`
      # has paths outside the app to copy too, in addition to those that Paceline finds.
      #
      #: (Array[String], ?beside: Array[String]) -> void
      def fill(leave_out, beside: [])
        siblings = SiblingPaths.new(origin)
        siblings.to_copy(beside).each { |path| copy_sibling(path, leave_out) }
        sync(Listing.new(origin, leave_out: leave_out), root)
        FileUtils.mkdir_p([data, tmp, *APP_FOLDERS.map { |name| File.join(root, name) }])
        bundle = siblings.bundle(ENV["BUNDLE_PATH"])
        link_sibling(bundle) if bundle
      end

      # Makes this box equal to the template again, except for the named parts.
      #
      #: (Box, ?except: Array[String]) -> void
      def reset_to(template, except: [])
        sync(Listing.new(template.dir, leave_out: except, verbatim: true), dir)
        layer.reset_to(template.layer)
      end

      #: () -> void
      def remove = FileUtils.rm_rf([dir, boot_cache, layer.dir])

      # Replaces the links to folders with these names by copies, at any depth. A build needs that,
      # as it may install packages.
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

      # The path in the original that matches a path in the copy.
      #
      #: (String) -> String
      def original(path)
        full = File.expand_path(path.dup.force_encoding(root.encoding), root)
        full.start_with?("#{dir}/") ? translate(full, from: root, to: origin) : full
      end

      private

      #: (Listing, String) -> void
      def sync(listing, target)
        Mirror.new(listing, target, by_content: @inherited).sync
        @inherited = false
      end

      #: (String, Array[String]) -> void
      def copy_sibling(path, leave_out)
        copy = place(path) or return
        return FileUtils.cp(path, copy) if File.file?(path) && !File.exist?(copy)
        return unless File.directory?(path)

        listing = Listing.new(path, leave_out: [origin, *leave_out.grep(%r{\A/})])
        Mirror.new(listing, copy).sync
      end

      #: (String) -> void
      def link_sibling(path)
        copy = place(path)
        File.symlink(path, copy) if copy && !File.exist?(copy) && !File.symlink?(copy)
      end

      # Where a path outside the app goes in the box. Nil if it is too many folders up.
      #
      #: (String) -> String?
      def place(path)
        copy = translate(path, from: origin, to: root)
        return unless "#{copy}/".start_with?("#{dir}/tree/")

        FileUtils.mkdir_p(File.dirname(copy))
        copy
      end

      #: (String, from: String, to: String) -> String
      def translate(path, from:, to:)
        File.expand_path(Pathname(path).relative_path_from(Pathname(from)).to_s, to)
      end
    end
  end
end
