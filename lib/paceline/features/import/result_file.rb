# frozen_string_literal: true

require "digest"
require "json"

module Paceline
  module Import
    # One result file of Rails Ruby Bench or RSB. It is one boot of a server, and gives the
    # verdict one value.
    class ResultFile
      LIMIT_MB = 100

      attr_reader :path #: String

      # Equal for copies of one result, however they were saved.
      attr_reader :digest #: String

      # In milliseconds.
      attr_reader :requests #: Histogram

      # In seconds: the whole time of each load thread, and each timed boot.
      attr_reader :threads #: Array[Float]
      attr_reader :startups #: Array[Float]

      # The requests a second that wrk sampled.
      attr_reader :rates #: Histogram
      attr_reader :throughput #: Float
      attr_reader :errors #: Integer
      attr_reader :memory_mb #: Float?

      # Its settings and its environment. A setting wins if both have a key.
      attr_reader :facts #: Hash[String, untyped]

      # Nil if it is JSON of another kind.
      #
      #: (String) -> ResultFile?
      def self.read(path)
        data = Nesting.json(TextFile.read(path, limit_mb: LIMIT_MB), path)
        return unless data.is_a?(Hash) && data["requests"].is_a?(Hash)

        kind = [RailsRubyBench, Rsb].find { _1.versions.include?(data["version"]) }
        unless kind
          raise InputError.new("#{path} has the version #{data["version"].to_json}, " \
            "which Paceline does not know.", code: :bad_file, file: path, remedy: "Leave it out.")
        end

        kind.new(path, data)
      rescue JSON::ParserError
        raise InputError.new("#{path} is not JSON, or it was cut off.", code: :bad_file, file: path,
          remedy: "Remove it, or name the other files.")
      end

      #: (String, Hash[String, untyped]) -> void
      def initialize(path, data)
        @path = path
        @digest = Digest::SHA256.hexdigest(Marshal.dump(data["requests"]))
        @facts = section(data, "environment").merge(section(data, "settings"))
        @threads = []
        @startups = []
        @rates = Histogram.of([])
        @errors = 0
        read(data)
      end

      # The program that wrote it.
      #
      #: () -> String
      def tool = raise(NotImplementedError)

      # What the program itself groups files by.
      #
      #: () -> Array[String]
      def cohort_keys = raise(NotImplementedError)

      #: () -> Hash[String, Float]
      def metrics
        percents = {"p50_ms" => 50, "p95_ms" => 95, "p99_ms" => 99}
        times = percents.transform_values { |percent| requests.percentile(percent) }
        startup = {"startup_s" => Stats::Summary.mean(startups)} if startups.any?
        {"throughput_rps" => throughput, "mean_ms" => requests.mean}.merge(times, startup.to_h)
      end

      private

      #: (Hash[String, untyped]) -> void
      def read(data) = raise(NotImplementedError)

      #: (Hash[String, untyped], String) -> Hash[String, untyped]
      def section(data, key)
        found = data[key] || {}
        found.is_a?(Hash) ? found : refuse(key, "an object")
      end

      #: (untyped, String) -> Array[Float]
      def numbers(list, place)
        valid = list.is_a?(Array) && list.all? { _1.is_a?(Numeric) && _1.between?(0, 1e15) }
        valid ? list.map(&:to_f) : refuse(place, "a list of numbers, none of them negative")
      end

      # Real files hold these bytes as text.
      #
      #: (untyped) -> Float?
      def megabytes(bytes)
        number = Float(bytes.to_s, exception: false)
        number / (1 << 20) if number&.finite? && number.positive?
      end

      #: (String, String) -> bot
      def refuse(place, wanted)
        raise InputError.new("#{path}: `#{place}` should be #{wanted}.", code: :bad_file,
          file: path, remedy: "Fix the file, or leave it out.")
      end
    end
  end
end
