# frozen_string_literal: true

module Paceline
  module History
    # A run's copy of the store, as Timeline wrote it. It is empty if the run was cut off.
    class StoredTimeline < Run::Record
      FILE = "history.json"

      # One metric over the measured commits. The three lists have one item for each commit.
      class Track < Run::Record
        def metric = Metric.fetch(required("metric")) #: Metric
        def endpoint = raw("endpoint") #: String?
        def reference_value = raw("reference_value") #: Float?
        def rounds = required("rounds") #: Integer
        def places = required("places") #: Array[Integer]
        def log_ratios = required("log_ratios") #: Array[Float]
        def errors = required("errors") #: Array[Float]
      end

      #: (String) -> StoredTimeline
      def self.read(run_dir)
        path = File.join(run_dir, FILE)
        new(File.exist?(path) ? read_json(path) : nil)
      end

      def reference = raw("reference") #: String?
      def subject = raw("subject") #: String?
      def unit = required("unit") #: String
      def tracks = Track.list(raw("tracks")) #: Array[Track]
      def warnings = raw("warnings").to_a #: Array[[String, String]]

      # The place, the id and the title of each measured commit.
      def commits = raw("commits").to_a #: Array[[Integer, String, String]]

      # The id of each commit that could not be measured, and the reason.
      def skipped = raw("skipped").to_a.map { |id, _, why| [id, why] } #: Array[[String, String]]
    end
  end
end
