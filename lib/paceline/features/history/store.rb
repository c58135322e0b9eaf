# frozen_string_literal: true

require "fileutils"
require "json"
require "securerandom"

module Paceline
  module History
    # One series of the history store. Each entry is a file with a name of its own that never
    # changes, so two jobs may write at once, and two copies merge by keeping the files of both.
    class Store
      HOME = ".paceline/history"

      attr_reader :dir #: String

      # The files that could not be read.
      attr_reader :damaged #: Array[String]

      # @rbs @entries: Array[Entry]?

      # The names of the series in a store.
      #
      #: (String) -> Array[String]
      def self.series(root) = Dir.glob("*/??/", base: root).map { |path| File.dirname(path) }.uniq.sort

      #: (String, String) -> void
      def initialize(root, series)
        unless series.match?(/\A\w[\w.-]{0,99}\z/)
          raise InputError, "--series: `#{series}` cannot name a folder. Use letters, digits, - and _."
        end

        @dir = File.expand_path(series, root)
        @damaged = []
      end

      # In the order in which they were measured.
      #
      #: () -> Array[Entry]
      def entries
        @entries ||= Dir.glob("??/*.json", base: dir).filter_map { |name| read(name) }
          .sort_by { |entry| entry.values["measured_at"].to_s }
      end

      # The commit that the series is measured against.
      #
      #: () -> String?
      def reference = entries.reverse_each.find { |entry| !entry.skipped? }&.reference

      # Fails now, and not after a measurement, if nothing can be written.
      #
      #: () -> void
      def open
        FileUtils.mkdir_p(dir)
        raise Errno::EACCES unless File.writable?(dir)
      rescue SystemCallError => error
        raise InputError, "Cannot write to the store #{dir}: #{Error.reason(error)}. Name another with --store."
      end

      # What it has of a commit now, also from another job that is still running.
      #
      #: (Commit) -> Array[Entry]
      def of(commit) = Dir.glob("#{stem(commit.id)}-*.json", base: dir).filter_map { |name| read(name) }.reject(&:pin?)

      # The file appears whole or not at all.
      #
      #: (Entry) -> void
      def add(entry)
        path = File.join(dir, "#{stem(entry.commit)}-#{SecureRandom.hex(4)}.json")
        FileUtils.mkdir_p(File.dirname(path))
        File.write("#{path}.part", "#{JSON.generate(entry.values)}\n")
        File.rename("#{path}.part", path)
        @entries = nil
      end

      private

      #: (String) -> String
      def stem(id) = "#{id[0, 2]}/#{id}"

      #: (String) -> Entry?
      def read(name)
        path = File.join(dir, name)
        values = parse(path)
        format = values["format"]
        if format.is_a?(Integer) && format > Entry::FORMAT
          raise InputError, "#{path} has format #{format}, and this Paceline reads up to #{Entry::FORMAT}. Update Paceline."
        end

        entry = Entry.new(values)
        return entry if format.is_a?(Integer) && entry.sound?

        @damaged |= [path]
        nil
      end

      #: (String) -> Hash[String, untyped]
      def parse(path)
        values = JSON.parse(File.read(path, encoding: "BOM|UTF-8").scrub)
        values.is_a?(Hash) ? values : {}
      rescue JSON::ParserError, SystemCallError
        {}
      end
    end
  end
end
