# frozen_string_literal: true

require "fileutils"
require "json"
require "zlib"

module Paceline
  module Profile
    # One variant's profile of one round, with the work that it covers, as a run keeps it.
    class Capture
      FOLDER = "profiles"

      attr_reader :model #: Model

      # By endpoint: the requests, or the runs of a command.
      attr_reader :requests #: Hash[Integer, Integer]

      # What all of them took, as their sender saw it, less the probe's own work.
      attr_accessor :ms #: Float

      # Rows from the probe, where queries were watched.
      attr_reader :queries #: Array[Hash[String, untyped]]

      # The capture that a variant's part of a diagnostic round names, if it names one.
      #
      #: (String, Run::Measurement) -> Capture?
      def self.of(dir, part)
        name = part.profile or return
        path = File.join(dir, FOLDER, File.basename(name))
        stored = JSON.parse(Utf8.from(Zlib.gunzip(File.binread(path))))
        new(Model.from(stored), stored.fetch("requests").to_h, stored.fetch("ms"), stored.fetch("queries"))
      rescue SystemCallError, Zlib::Error, JSON::ParserError, KeyError
        raise InputError, "The profile #{path} is missing or damaged. " \
          "Remove the folder of its round under #{dir}/rounds to open the rest."
      end

      #: (?Model, ?Hash[Integer, Integer], ?Float, ?Array[Hash[String, untyped]]) -> void
      def initialize(model = Model.new, requests = {}, ms = 0.0, queries = [])
        @model = model
        @requests = requests
        @ms = ms
        @queries = queries
      end

      #: (Load::Sample) -> void
      def count(sample)
        requests[sample.endpoint] = requests[sample.endpoint].to_i + 1
        @ms += sample.seconds * 1000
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
        FileUtils.mkdir_p(File.join(dir, FOLDER))
        stored = model.to_h.merge("requests" => requests.to_a, "ms" => ms, "queries" => queries)
        File.binwrite(File.join(dir, FOLDER, name), Zlib.gzip(JSON.generate(stored), level: Zlib::BEST_SPEED))
      end
    end
  end
end
