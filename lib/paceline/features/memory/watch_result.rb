# frozen_string_literal: true

module Paceline
  module Memory
    # What a watch saw.
    class WatchResult < Report::Result
      # The largest processes that the table and the charts show.
      LISTED = 30
      CHARTED = 10

      # @rbs @tracks: Array[WatchTrack]
      # @rbs @total: WatchTrack

      #: (Run::Folder) -> void
      def initialize(run)
        super
        tracks = Hash.new { |all, pid| all[pid] = WatchTrack.new } #: Hash[Integer, WatchTrack]
        @total = WatchTrack.new
        look = [] #: Array[Hash[String, untyped]]
        WatchSamples.each(run.dir) do |row|
          add_total(look) if look.any? && look.fetch(0)["seconds"] != row["seconds"]
          look << row
          tracks[row.fetch("pid")].add(row)
        end
        add_total(look) if look.any?
        @tracks = tracks.values.sort_by { |track| -track.to_h.fetch("most_mb") }
      end

      #: () -> Array[String]
      def sentences
        return ["No process was seen."] if @tracks.empty?

        first, most = @total.to_h.values_at("first_mb", "most_mb").map { |size| Figures.number(size) }
        ["#{@tracks.size} process#{"es" unless @tracks.size == 1} held #{first} MB at first, " \
          "#{Figures.number(WatchTrack.size(@total.last))} MB at last and #{most} MB at most (#{measure})."]
      end

      #: () -> Array[Table]
      def tables
        rows = @tracks.first(LISTED).map do |track|
          [label(track), *WatchScreen::HEADINGS.keys.map { |key| Cell::Number.new(track.to_h[key]) }]
        end
        rows.empty? ? [] : [Table.new(["process", *WatchScreen::HEADINGS.values], rows)]
      end

      #: () -> Array[String]
      def footnotes
        ["Sizes are in MB at each process's last look, and CPU is its mean. Every look is in #{File.join(run.dir, WatchSamples::FILE)}"]
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        return [] if @tracks.empty?

        [chart("Memory", "#{measure} (MB)") { |row| WatchTrack.size(row) }, chart("CPU", "% of a core") { |row| row["cpu_percent"] }]
      end

      #: () -> String
      def extent
        interval = run.plan.raw("watch").fetch("interval") #: Float
        "#{Figures.count(@total.count, "look")}, every #{"%g" % interval} s"
      end

      #: () -> Array[[String, String]]
      def warnings
        hidden = @tracks.any? { |track| track.points.none? { |row| row["pss_mb"] } }
        text = "The PSS and the private size of some processes cannot be read: that needs Linux, and their own user or root."
        hidden ? run.notes << ["no_pss", text] : run.notes
      end

      #: () -> Hash[String, untyped]
      def to_h
        super.merge("watch" => {"csv" => File.join(run.dir, WatchSamples::FILE), "total" => (@total.to_h if @tracks.any?),
                                "processes" => @tracks.map(&:to_h)})
      end

      private

      #: (Array[Hash[String, untyped]]) -> void
      def add_total(look)
        @total.add({"seconds" => look.fetch(0)["seconds"]}.merge(WatchScreen.total(look)))
        look.clear
      end

      #: () -> String
      def measure = @total.last["pss_mb"] ? "PSS" : "RSS"

      #: (WatchTrack) -> String
      def label(track) = track.last["pid"] ? "#{track.last["name"]} #{track.last["pid"]}" : "all"

      #: (String, String) { (Hash[String, untyped]) -> Float? } -> Report::Exhibit
      def chart(title, unit)
        values = ((@tracks.size > 1) ? [@total] + @tracks.first(CHARTED) : @tracks).flat_map do |track|
          (track.points | [track.last]).map { |row| {seconds: row["seconds"], process: label(track), value: yield(row)} }
        end
        encoding = {x: {field: "seconds", type: "quantitative"}, y: {field: "value", type: "quantitative", title: unit},
                    color: {field: "process", type: "nominal", title: nil}}
        Report::Exhibit.new(title: title, caption: nil, widget: nil, data: nil,
          chart: {data: {values: values}, mark: {type: "line", tooltip: true}, encoding: encoding})
      end
    end
  end
end
