# frozen_string_literal: true

module Paceline
  module Cache
    # The files of a box at one moment. The box has another path in each run, so a file's name
    # is its path without the box's, such as "/tree/shop/config.ru" or ".bootsnap".
    class Snapshot
      # The box's own folder, and those beside it that a step may read or write.
      FOLDERS = ["", ".bootsnap", ".migrations", ".gems"].freeze #: Array[String]
      INSIDE = %r{\A(\.bootsnap|\.migrations|\.gems)?(/|\z)}

      attr_reader :stats #: Hash[String, File::Stat]

      # @rbs @dir: String
      # @rbs @children: Hash[String, Array[String]]
      # @rbs @fingerprints: Hash[String, String?]

      # With `fingerprints`, it also remembers what each file holds.
      #
      #: (String, ?Fingerprints?) -> void
      def initialize(dir, fingerprints = nil)
        @dir = dir.b
        @stats = {}
        @children = {}
        @fingerprints = {}
        FOLDERS.each { |name| add(name.b, fingerprints) }
      end

      #: (String) -> String
      def path(name) = @dir + name

      # Nil for a path outside the box.
      #
      #: (String) -> String?
      def name(path)
        return unless path.start_with?(@dir)

        name = path.delete_prefix(@dir)
        name if name.match?(INSIDE)
      end

      #: (String, listed: bool) -> String?
      def fingerprint(name, listed:)
        names = @children[name] if listed
        names ? Fingerprints.listing(names) : @fingerprints[name]
      end

      # The names that are new or changed since the other snapshot. A folder comes before its files.
      #
      #: (Snapshot) -> Array[String]
      def changed_since(before)
        stats.reject { |name, stat| same?(stat, before.stats[name]) }.keys
      end

      private

      #: (String, Fingerprints?) -> void
      def add(name, fingerprints)
        stat = Fingerprints.stat(path(name)) or return
        stats[name] = stat
        @fingerprints[name] = fingerprints.of(path(name), stat, copy: true) if fingerprints
        return unless stat.directory?

        names = @children[name] = Dir.children(path(name), encoding: Encoding::BINARY)
        names.each { |child| add("#{name}/#{child}".b, fingerprints) }
      rescue Errno::EACCES
        nil # A step cannot read this folder either.
      end

      #: (File::Stat, File::Stat?) -> bool
      def same?(stat, other)
        return false unless other && stat.mode == other.mode

        stat.directory? || Fingerprints.stamp(stat) == Fingerprints.stamp(other)
      end
    end
  end
end
