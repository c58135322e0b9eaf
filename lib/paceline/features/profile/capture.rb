# frozen_string_literal: true

require "fileutils"
require "json"
require "zlib"

module Paceline
  module Profile
    # One variant's profile of one round, as the run folder stores it.
    class Capture
      FOLDER = "profiles"

      # The totals of one SQL statement, from the probe.
      class Query < Run::Record
        def sql = required("sql") #: String
        def ms = required("ms").to_f #: Float
        def count = required("count").to_f #: Float
        def frame = Frame.new(sql, raw("file"), raw("line")) #: Frame
      end

      attr_reader :model #: Model

      # The number of requests by endpoint, or of a command's runs.
      attr_reader :requests #: Hash[Integer, Integer]

      # Their total time as the client saw it, without the probe's own work.
      attr_accessor :ms #: Float

      # Empty unless queries were watched.
      attr_reader :queries #: Array[Query]

      # Reads the profile of a measurement, if it has one.
      #
      #: (String, Run::Measurement) -> Capture?
      def self.of(dir, measurement)
        name = measurement.profile
        return unless name

        path = File.join(dir, FOLDER, File.basename(name))
        stored = JSON.parse(Utf8.from(Zlib.gunzip(File.binread(path))))
        queries = Query.list(stored.fetch("queries"))
        new(Model.from(stored), stored.fetch("requests").to_h, stored.fetch("ms"), queries)
      rescue SystemCallError, Zlib::Error, JSON::ParserError, KeyError
        raise InputError.new("The profile #{path} is missing or damaged.", code: :bad_run,
          file: path,
          remedy: "Remove the folder of its round under #{dir}/rounds to open the rest.")
      end

      #: (?Model, ?Hash[Integer, Integer], ?Float, ?Array[Query]) -> void
      def initialize(model = Model.new, requests = {}, ms = 0.0, queries = [])
        @model = model
        @requests = requests
        @ms = ms
        @queries = queries
      end

      #: (Load::Sample) -> void
      def count(request)
        requests[request.endpoint] = requests[request.endpoint].to_i + 1
        @ms += request.seconds * 1000
      end

      # The samples that are part of the time of a request, or of a command.
      #
      #: () -> Array[Sample]
      def timed_samples
        in_requests = model.samples.select(&:endpoint)
        return in_requests if in_requests.any?

        model.samples.select { |sample| sample.thread == "main" || sample.state != "stalled" }
      end

      #: (Array[Integer]) -> void
      def keep_endpoints(wanted)
        model.keep_endpoints(wanted)
        requests.select! { |endpoint, _| wanted.include?(endpoint) }
      end

      #: (Capture) -> self
      def merge!(other)
        model.merge!(other.model)
        requests.merge!(other.requests) { |_, own, theirs| own + theirs }
        @ms += other.ms
        queries.concat(other.queries)
        self
      end

      #: (String, String) -> void
      def write(dir, name)
        totals = {"requests" => requests.to_a, "ms" => ms, "queries" => queries.map(&:to_h)}
        json = JSON.generate(model.to_h.merge(totals))
        FileUtils.mkdir_p(File.join(dir, FOLDER))
        File.binwrite(File.join(dir, FOLDER, name), Zlib.gzip(json, level: Zlib::BEST_SPEED))
      end
    end
  end
end
