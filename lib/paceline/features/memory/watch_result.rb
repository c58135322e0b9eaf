# frozen_string_literal: true

module Paceline
  module Memory
    # What a watch saw.
    class WatchResult < Report::Result
      # The key "watch" of the stored plan.
      class Options < Run::Record
        def interval = required("interval") #: Float
      end

      # How many of the largest processes the table and the charts show.
      LISTED = 30
      CHARTED = 10

      # @rbs @tracks: Array[WatchTrack]
      # @rbs @total: WatchTrack

      #: (Run::Folder) -> void
      def initialize(run)
        super
        tracks = Hash.new { |all, pid| all[pid] = WatchTrack.new } #: Hash[Integer, WatchTrack]
        @total = WatchTrack.new
        looks = WatchSamples.rows(run.dir).slice_when { |one, other| one.seconds != other.seconds }
        looks.each do |rows|
          rows.each { |row| tracks[row.pid.to_i].add(row) }
          @total.add(WatchRow.total(rows))
        end
        @tracks = tracks.values.sort_by { |track| -track.most_mb }
      end

      #: () -> Array[String]
      def sentences
        return ["No process was seen."] if @tracks.empty?

        sizes = [@total.first.size_mb, @total.last.size_mb, @total.most_mb]
        first, last, most = sizes.map { |size| Figures.number(size) }
        ["#{@tracks.size} process#{"es" unless @tracks.size == 1} held #{first} MB at first, " \
          "#{last} MB at last and #{most} MB at most (#{measure})."]
      end

      #: () -> Array[Table]
      def tables
        rows = @tracks.first(LISTED).map do |track|
          [label(track), *track.summary.figures.map { |figure| Cell::Number.new(figure) }]
        end
        rows.empty? ? [] : [Table.new(["process", *WatchRow::FIGURES.values], rows,
          title: "Processes")]
      end

      #: () -> Array[String]
      def footnotes
        ["Sizes are in MB at each process's last look, and CPU is its mean. " \
          "Every look is in #{csv}"]
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        return [] if @tracks.empty?

        [chart("Memory", "#{measure} (MB)", &:size_mb), chart("CPU", "% of a core", &:cpu_percent)]
      end

      #: () -> String
      def extent
        interval = Options.new(run.plan.raw("watch")).interval
        "#{Figures.count(@total.count, "look")}, every #{"%g" % interval} s"
      end

      #: () -> Array[[String, String]]
      def warnings
        hidden = @tracks.any? { |track| track.points.none?(&:pss_mb) }
        text = "The PSS and the private size of some processes cannot be read: " \
          "that needs Linux, and their own user or root."
        hidden ? run.notes << ["no_pss", text] : run.notes
      end

      #: () -> Run::Record::json
      def to_h
        total = @total.to_h if @tracks.any?
        super.merge("watch" => {"csv" => csv, "total" => total, "processes" => @tracks.map(&:to_h)})
      end

      private

      #: () -> String
      def csv = File.join(run.dir, WatchSamples::FILE)

      #: () -> String
      def measure = @total.last.pss_mb ? "PSS" : "RSS"

      #: (WatchTrack) -> String
      def label(track) = track.last.pid ? "#{track.last.name} #{track.last.pid}" : "all"

      #: (String, String) { (WatchRow) -> Float? } -> Report::Exhibit
      def chart(title, unit)
        shown = (@tracks.size > 1) ? [@total] + @tracks.first(CHARTED) : @tracks
        values = shown.flat_map do |track|
          rows = track.points | [track.last]
          rows.map { |row| {seconds: row.seconds, process: label(track), value: yield(row)} }
        end
        encoding = {x: {field: "seconds", type: "quantitative"},
                    y: {field: "value", type: "quantitative", title: unit},
                    color: {field: "process", type: "nominal", title: nil}}
        Report::Exhibit.new(title: title,
          chart: {data: {values: values}, mark: {type: "line", tooltip: true}, encoding: encoding})
      end
    end
  end
end
