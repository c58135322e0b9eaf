# frozen_string_literal: true

require "active_support/core_ext/file/atomic"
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
      def self.series(root)
        Dir.glob("*/??/", base: root).map { |path| File.dirname(path) }.uniq.sort
      end

      #: (String, String) -> void
      def initialize(root, series)
        unless series.match?(/\A\w[\w.-]{0,99}\z/)
          raise InputError.new("--series: `#{series}` cannot name a folder.", code: :bad_value,
            flag: "--series", remedy: "Use letters, digits, - and _.")
        end

        @dir = File.expand_path(series, root)
        @damaged = []
      end

      # In the order in which they were measured.
      #
      #: () -> Array[Entry]
      def entries = (@entries ||= read_all("??/*.json").sort_by(&:measured_at))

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
        raise InputError.new("Cannot write to the store #{dir}: #{Error.reason(error)}.",
          code: :cannot_write, file: dir, remedy: "Name another with --store.")
      end

      # A commit's entries, read afresh, as another job may have added one.
      #
      #: (Commit) -> Array[Entry]
      def of(commit) = read_all("#{stem(commit.id)}-*.json").reject(&:pin?)

      # The file appears whole or not at all.
      #
      #: (Entry) -> void
      def add(entry)
        path = File.join(dir, "#{stem(entry.commit)}-#{SecureRandom.hex(4)}.json")
        FileUtils.mkdir_p(File.dirname(path))
        File.atomic_write(path) { |file| file.puts(JSON.generate(entry.to_h)) }
        @entries = nil
      end

      private

      #: (String) -> String
      def stem(id) = "#{id[0, 2]}/#{id}"

      #: (String) -> Array[Entry]
      def read_all(pattern) = Dir.glob(pattern, base: dir).filter_map { read(File.join(dir, _1)) }

      #: (String) -> Entry?
      def read(path)
        entry = Entry.new(parse(path))
        format = entry.raw("format")
        if format.is_a?(Integer) && format > Entry::FORMAT
          raise InputError.new("#{path} has format #{format}, " \
            "and this Paceline reads up to #{Entry::FORMAT}.", code: :version_mismatch, file: path,
            remedy: "Update Paceline.")
        end

        return entry if format.is_a?(Integer) && entry.complete?

        @damaged |= [path]
        nil
      end

      #: (String) -> Run::Record::json
      def parse(path)
        values = JSON.parse(File.read(path, encoding: "BOM|UTF-8").scrub)
        values.is_a?(Hash) ? values : {}
      rescue JSON::ParserError, SystemCallError
        {}
      end
    end
  end
end
