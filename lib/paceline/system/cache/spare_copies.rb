# frozen_string_literal: true

require "fileutils"
require "find"

module Paceline
  module Cache
    # Keeps a run's copies of an app for the next run, which then copies only what differs.
    # They are moved and never copied, so this does nothing if TMPDIR is on another disk.
    class SpareCopies
      # @rbs @store: Store
      # @rbs @app: String
      # @rbs @boxes: Array[Sandbox::Box]

      #: (Store, String) -> void
      def initialize(store, app)
        @store = store
        @app = app
        @boxes = []
      end

      # Gives a new box the files that the box of the same name had, if they were kept.
      #
      #: (Sandbox::Box) -> void
      def give_to(box)
        @boxes << box
        box.inherit { |root| @store.take(key(box), root) }
      end

      # Call it when the app has stopped. Half of the cache stays free for the results of steps,
      # which save more time. The app may have replaced its folder by a link.
      #
      #: () -> void
      def put_back
        room = @store.limit / 2
        @boxes.each do |box|
          next unless File.realpath(box.root) == box.root

          bytes = unlock_and_measure(box.root)
          break if (room -= bytes).negative?

          @store.add(key(box), bytes) { |entry| File.rename(box.root, File.join(entry, "files")) }
        rescue SystemCallError
          next
        end
      end

      private

      # What the app has left in a read-only folder could never be removed.
      #
      #: (String) -> Integer
      def unlock_and_measure(root)
        Find.find(root).sum do |path|
          stat = File.lstat(path)
          File.chmod(0o700, path) if stat.directory? && !stat.mode.allbits?(0o700)
          stat.size + Outputs::BLOCK_BYTES
        end
      end

      #: (Sandbox::Box) -> String
      def key(box) = Store.key("copy", @app, File.basename(box.dir))
    end
  end
end
