# frozen_string_literal: true

require "fileutils"
require "find"

module Paceline
  module Cache
    # All that Paceline keeps between commands and can make again.
    class Contents
      PARTS = {
        "prepared" => "prepared apps and their data", "postgresql" => "PostgreSQL templates",
        "gems" => "gems", "packages" => "downloaded packages"
      }.freeze #: Hash[String, String]

      # @rbs @store: Store

      #: () -> void
      def initialize
        @store = Store.default
      end

      # Running apps load gems and packages from the cache, so those go only with `all`.
      # Older releases kept builds in a folder of their own.
      #
      #: (all: bool) -> void
      def clear(all:)
        @store.clear
        names = all ? %w[postgresql builds gems packages] : %w[postgresql builds]
        names.each { |name| remove(File.join(dir, name)) }
      end

      #: () -> Hash[String, String | Integer | Hash[String, Integer]]
      def to_h = {"dir" => dir, "limit_bytes" => @store.limit, "bytes" => sizes}

      #: () -> Array[String]
      def lines
        rows = sizes.map do |name, bytes|
          limit = " (at most #{megabytes(@store.limit)})" if name == "prepared"
          "#{megabytes(bytes).rjust(9)}  #{PARTS.fetch(name)}#{limit}"
        end
        ["The cache is in #{dir}", *rows]
      end

      private

      #: () -> String
      def dir = Sandbox::Workspace.cache

      # It is renamed first, so that an interrupt leaves no half of a gem or a database in use.
      #
      #: (String) -> void
      def remove(folder)
        part = "#{folder}.part"
        FileUtils.rm_rf(part)
        File.rename(folder, part)
        FileUtils.rm_rf(part)
      rescue SystemCallError
        FileUtils.rm_rf(folder) # It is missing, or a disk is mounted there.
      end

      #: (Integer) -> String
      def megabytes(bytes) = "#{bytes.fdiv(1 << 20).ceil} MB"

      #: () -> Hash[String, Integer]
      def sizes = PARTS.to_h { |name, _| [name, (name == "prepared") ? @store.bytes : size(name)] }

      #: (String) -> Integer
      def size(name)
        folder = File.join(dir, name)
        File.exist?(folder) ? Find.find(folder).sum { |path| File.size?(path).to_i } : 0
      end
    end
  end
end
