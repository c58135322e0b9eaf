# frozen_string_literal: true

module Paceline
  module Memory
    # One process at one look, or the total of a look, which has no pid.
    class WatchRow < Run::Record
      # The columns with figures, and their headings.
      FIGURES = {
        "pss_mb" => "PSS", "rss_mb" => "RSS", "private_mb" => "private", "peak_mb" => "peak",
        "virtual_mb" => "virtual", "swap_mb" => "swap", "cpu_percent" => "CPU %"
      }.freeze #: Hash[String, String]
      COLUMNS = ["seconds", "pid", "parent", "name", *FIGURES.keys].freeze #: Array[String]

      # The values are in the order of the columns.
      #
      #: (Array[String | Numeric | nil]) -> WatchRow
      def self.of(values) = new(COLUMNS.zip(values).to_h)

      #: (Array[WatchRow]) -> WatchRow
      def self.total(rows)
        sums = FIGURES.keys.to_h do |column|
          [column, rows.filter_map { |row| row.raw(column) }.reduce(:+)&.round(2)]
        end
        new({"seconds" => rows.first&.seconds, **sums})
      end

      def seconds = required("seconds") #: Float
      def pid = raw("pid") #: Integer?
      def name = raw("name").to_s #: String
      def pss_mb = raw("pss_mb") #: Float?
      def rss_mb = raw("rss_mb") #: Float?
      def cpu_percent = raw("cpu_percent") #: Float?
      def figures = to_h.values_at(*FIGURES.keys) #: Array[Float?]

      # The PSS, or the RSS if the PSS cannot be read.
      def size_mb = (pss_mb || rss_mb).to_f #: Float
    end
  end
end
