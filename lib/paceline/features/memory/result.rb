# frozen_string_literal: true

module Paceline
  module Memory
    # What a soak found.
    class Result < Report::Result
      PARTS = {
        ruby: "live Ruby objects", native: "C memory in use", resident: "the workers' pages",
        others: "other processes"
      }.freeze #: Hash[Reading::part, String]

      WARNINGS = {
        "stopped_early" => "The soak was cut short, so this is what it had found by then.",
        "memory_limit" =>
          "The soak ended early, before the app could use up the machine's memory.",
        "malloc_unknown" => "The allocator does not say what is in use, so fragmentation can " \
          "pass for a leak in C memory, or hide one. Try --set allocator=glibc."
      }.freeze #: Hash[String, String]

      # The places of a leak that the short text names.
      MOST_SITES = 3

      # How one part grew: in all, and for each request of the later half, with its interval.
      Growth = Struct.new(
        :bytes, #: Integer
        :bytes_per_request, #: Integer
        :low, #: Integer?
        :high #: Integer?
      )

      # @rbs @log: SoakLog
      # @rbs @leak: Leak?

      #: (Run::Folder) -> void
      def initialize(run)
        super(Run::Folder.new(run.dir, kind: :soak))
        @log = SoakLog.new(run.head.raw("soak").to_h, run.settings.confidence)
        @leak = (Leak.new(@log, run.endpoints) if @log.leaking.any?)
      end

      #: () -> Array[Report::Section]
      def sections = [GcSection.new(self, @log), *super]

      #: () -> Array[String]
      def sentences = Answer.new(@log, @leak).sentences + sections.flat_map(&:sentences)

      #: () -> Array[Table]
      def tables
        [@leak&.tables, growth_tables, breakdown&.tables, *sections.map(&:tables)].compact.flatten
      end

      #: (Integer) -> Report::Overview
      def overview(rows)
        sites = @leak&.tables.to_a.map { |table| table.first(MOST_SITES) }
        Report::Overview.new(tables: sites + growth_tables)
      end

      #: () -> Array[Report::Exhibit]
      def exhibits = @log.readings.empty? ? super : [chart, *super]

      #: () -> String
      def extent
        readings = Figures.count(@log.readings.size, "reading")
        duration = Figures.duration(@log.readings.last&.seconds.to_f)
        "#{readings} in #{duration}, seed #{run.settings.seed}"
      end

      #: () -> Array[[String, String]]
      def warnings
        due = {"stopped_early" => !run.ending.done?, "memory_limit" => @log.ending == "limit",
               "malloc_unknown" => !@log.readings.all?(&:malloc_known?)}
        own = WARNINGS.select { |code, _| due.fetch(code) }
        own.to_a + Report::Warnings.new(self).to_a(%w[failed_requests])
      end

      #: () -> Run::Record::json
      def to_h
        outcome = diagnosis.outcome
        level = %i[steady warming].include?(outcome)
        no_leak = {"bytes_per_request" => nil, "low" => nil, "high" => nil, "where" => nil,
                   "endpoint" => nil, "lines" => []} #: Run::Record::json
        super.merge("memory" => {
          "diagnosis" => outcome.to_s, "requests" => diagnosis.requests.round,
          "seconds" => diagnosis.seconds.round(2),
          "plateau_mb" => ((diagnosis.plateau / Reading::MB).round(2) if level),
          **(@leak&.to_h || no_leak),
          "growth" => growth.to_h { |part, own| [part.to_s, own.to_h.transform_keys(&:to_s)] },
          "breakdown" => breakdown&.to_h
        })
      end

      private

      #: () -> Diagnosis
      def diagnosis = @log.diagnosis

      #: () -> Breakdown?
      def breakdown
        last = @log.readings.last
        Breakdown.new(last, @log.pools) if last
      end

      #: () -> Array[Reading::part]
      def parts = PARTS.keys - ((@log.readings.any? { _1.others.positive? }) ? [] : [:others])

      #: () -> Hash[Reading::part, Growth]
      def growth
        return {} unless diagnosis.known?

        parts.to_h do |part|
          trend = diagnosis.trend(part)
          low, high = trend.interval.map { |bytes| bytes.round if bytes.finite? }
          [part, Growth.new(trend.gain(0.0, 1.0).round, trend.slope.round, low, high)]
        end
      end

      #: () -> Array[Table]
      def growth_tables
        rows = growth.map do |part, figures|
          total = Cell::Number.new(figures.bytes / Reading::MB)
          slope = Cell::Count.new(figures.bytes_per_request)
          low, high = [figures.low, figures.high].map { _1 && Cell::Count.new(_1) }
          [PARTS.fetch(part), total, slope, (low && high) ? Cell::Span.new(low, high) : Cell::NONE]
        end
        heading = ["growth", "in all (MB)", "bytes a request, later half", "interval"]
        rows.empty? ? [] : [Table.new(heading, rows, title: "Growth of memory")]
      end

      #: () -> Report::Exhibit
      def chart
        values = @log.readings.product(parts).map do |reading, part|
          megabytes = (reading.sum(part) / Reading::MB).round(3)
          {requests: reading.requests, part: PARTS.fetch(part), mb: megabytes}
        end
        encoding = {x: {field: "requests", type: "quantitative"},
                    y: {field: "mb", type: "quantitative", title: "MB"},
                    color: {field: "part", type: "nominal", title: nil}}
        Report::Exhibit.new(title: "Memory over the soak",
          caption: "Each reading follows a full collection.",
          chart: {data: {values: values}, mark: {type: "line", tooltip: true}, encoding: encoding})
      end
    end
  end
end
