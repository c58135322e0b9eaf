# frozen_string_literal: true

require "fileutils"

module Paceline
  module Stores
    # SQLite databases. Their copies are files in a box, and so go wherever the box is copied.
    class Sqlite
      APP_TABLE = /
        CREATE\ TABLE\ (?!(IF\ NOT\ EXISTS\ )?"?(schema_migrations|ar_internal_metadata|sqlite_))
      /ixn

      # @rbs @box: Sandbox::Box

      # The app named its files from inside `box`.
      #
      #: (Sandbox::Box) -> void
      def initialize(box)
        @box = box
      end

      #: (Config) -> String?
      def source(config)
        path = config.database.to_s.sub(%r{\Afile:(//)?([^?]*).*}, "\\2")
        @box.original(path) unless path.empty? || path == ":memory:"
      end

      # A database is filled if it has a table besides Rails' own two.
      #
      #: (Config) -> bool
      def filled?(config)
        path = source(config)
        return false unless path && File.file?(path)
        return true unless File.readable?(path)

        files = [path, "#{File.realpath(path)}-wal"].select { |part| File.file?(part) }
        files.any? { |part| File.size(part) > 1 << 20 || File.binread(part).match?(APP_TABLE) }
      end

      # What is wrong with a database that the user has named, if anything.
      #
      #: (Config) -> String?
      def problem(config)
        path = source(config).to_s
        return "names #{path}, and there is no such file. Check the path." unless File.file?(path)
        return unless File.readable?(path) && File.size?(path)
        return if File.binread(path, 16) == "SQLite format 3\0"

        "names #{path}, which is no SQLite database. To load a dump, use `setup:`."
      end

      #: (Config) -> Integer
      def bytes(config) = File.size(source(config).to_s)

      #: () -> String?
      def folder = @box.dir

      #: (Sandbox::Box, String) -> String
      def place(box, slot) = File.join(box.data, "#{slot.gsub(/\W/, "_")}.sqlite3")

      #: (Config, String) -> void
      def create(config, place) = nil

      #: (Config, String) -> void
      def import(config, place) = Sandbox::SqliteFile.copy(source(config).to_s, place)

      #: (Config, String, String) -> void
      def duplicate(config, from, to) = nil

      #: (String, bool) -> void
      def seal(place, read_only) = nil

      #: (String, Integer) -> void
      def reserve(variant, connections) = nil

      #: (String) -> void
      def release(variant) = nil

      # The file goes with its box.
      #
      #: (String) -> void
      def remove(place) = nil

      #: (Config, String) -> Engines::plan
      def plan(config, place) = {"settings" => {"adapter" => config.adapter, "database" => place}}

      # Deletes the database from the box's copy of the checkout. The box has one in its data.
      #
      #: (Config) -> void
      def drop_from_box(config)
        path = source(config)
        return unless path&.start_with?("#{@box.origin}/")

        copy = File.join(@box.root, path.delete_prefix(@box.origin))
        return unless File.file?(copy) && File.realpath(copy).start_with?("#{@box.root}/")

        FileUtils.rm_f(["", "-wal", "-shm", "-journal"].map { |suffix| copy + suffix })
      end
    end
  end
end
