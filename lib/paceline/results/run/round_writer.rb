# frozen_string_literal: true

require "fileutils"

module Paceline
  module Run
    # Writes one round's folder. The round is finished once round.json is there.
    class RoundWriter
      # @rbs @dir: String
      # @rbs @writer: Writer
      # @rbs @json: Record::json
      # @rbs @origin: Float
      # @rbs @logs: Array[Load::RequestLog]

      # Removes what an unfinished attempt at this round left behind.
      #
      #: (String, Writer) -> void
      def initialize(dir, writer)
        @dir = dir
        @writer = writer
        @origin = Clock.now
        @logs = []
        @json = {}
        FileUtils.rm_rf(dir)
        FileUtils.mkdir_p(dir)
      end

      #: () -> Secrets
      def secrets = @writer.secrets

      # Variants count from zero here, and from one in file names.
      #
      #: (Integer, ?extra: bool) -> Load::RequestLog
      def requests(variant, extra: false)
        name = "#{variant + 1}#{".extra" if extra}.requests"
        log = Load::RequestLog.new(File.join(@dir, name), @origin)
        @logs << log
        log
      end

      #: (Integer, String) -> void
      def log(variant, text)
        File.write(File.join(@dir, "#{variant + 1}.log"), text) unless text.empty?
      end

      # The sizes of the logs tell a reader whether a copy of the round is whole.
      # A round does not count if TMPDIR is full, as the app's own writes may have failed.
      #
      #: (Record::json) -> void
      def finish(record)
        close
        Disk.check
        names = Dir.glob("*.requests", base: @dir)
        sizes = names.to_h { |name| [name, File.size(File.join(@dir, name))] }
        @json = record.merge("sizes" => sizes)
        @writer.write_json(File.join(@dir, "round.json"), @json)
      end

      # Each variant's load, once the round is finished.
      #
      #: () -> Array[SteadyLoad]
      def loads = @json.fetch("variants").map { |variant| SteadyLoad.new(variant["load"]) }

      #: () -> void
      def close = @logs.each(&:close)
    end
  end
end
