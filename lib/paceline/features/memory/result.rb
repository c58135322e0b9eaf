# frozen_string_literal: true

module Paceline
  module Memory
    # What a soak found.
    class Result < Report::Result
      PARTS = {
        "ruby" => "live Ruby objects", "native" => "C memory in use", "resident" => "the workers' pages", "others" => "other processes"
      }.freeze #: Hash[String, String]

      WARNINGS = {
        "stopped_early" => "The soak was cut short, so this is what it had found by then.",
        "memory_limit" => "The soak ended early, before the app could use up the machine's memory.",
        "malloc_unknown" => "The allocator does not say what is in use, so fragmentation can pass for a leak in C memory, " \
          "or hide one. Try --set allocator=glibc."
      }.freeze #: Hash[String, String]

      # @rbs @notebook: Notebook
      # @rbs @leak: Leak?

      #: (Run::Folder) -> void
      def initialize(run)
        super(Run::Folder.new(run.dir, kind: :soak))
        @notebook = Notebook.new(run.head.raw("soak").to_h, run.settings.confidence)
        @leak = (Leak.new(@notebook, run.endpoints) if @notebook.leaking.any?)
      end

      #: () -> Array[Report::Section]
      def sections = [GcSection.new(self, @notebook), *super]

      #: () -> Array[String]
      def sentences = Answer.new(@notebook, @leak).sentences + sections.flat_map(&:sentences)

      #: () -> Array[Table]
      def tables
        [@leak&.tables, growth_tables, breakdown&.tables, *sections.map(&:tables)].compact.flatten
      end

      #: () -> Array[Report::Exhibit]
      def exhibits = @notebook.readings.empty? ? super : [chart, *super]

      #: () -> String
      def extent
        "#{Figures.count(@notebook.readings.size, "reading")} in " \
          "#{Figures.duration(@notebook.readings.last&.[]("seconds").to_f)}, seed #{run.settings.seed}"
      end

      #: () -> Array[[String, String]]
      def warnings
        due = {"stopped_early" => !run.ending.done?, "memory_limit" => @notebook.ending == "limit",
               "malloc_unknown" => !@notebook.readings.all?(&:counted?)}
        WARNINGS.select { |code, _| due.fetch(code) }.to_a + Report::Warnings.new(self).to_a(%w[failed_requests])
      end

      #: () -> Hash[String, untyped]
      def to_h
        word = diagnosis.word
        leak = @leak&.to_h || {"bytes_per_request" => nil, "low" => nil, "high" => nil, "where" => nil, "endpoint" => nil, "lines" => []}
        super.merge("memory" => {
          "diagnosis" => word, "requests" => diagnosis.span("requests").round, "seconds" => diagnosis.span("seconds").round(2),
          "plateau_mb" => ((diagnosis.plateau / Diagnosis::MB).round(2) if %w[steady warming].include?(word)),
          **leak, "growth" => growth, "breakdown" => breakdown&.to_h
        })
      end

      private

      #: () -> Diagnosis
      def diagnosis = @notebook.diagnosis

      #: () -> Breakdown?
      def breakdown = @notebook.readings.last&.then { |reading| Breakdown.new(reading, @notebook.pools) }

      #: () -> Array[String]
      def parts = PARTS.keys - ((@notebook.readings.any? { |reading| reading["others"].positive? }) ? [] : ["others"])

      #: () -> Hash[String, Hash[String, Integer?]]
      def growth
        return {} unless diagnosis.known?

        parts.to_h do |part|
          trend = diagnosis.trend(part)
          low, high = trend.interval.map { |bytes| bytes.round if bytes.finite? }
          [part, {"bytes" => trend.gain(0.0, 1.0).round, "bytes_per_request" => trend.slope.round, "low" => low, "high" => high}]
        end
      end

      #: () -> Array[Table]
      def growth_tables
        rows = growth.map do |part, figures|
          total = Cell::Number.new(figures["bytes"].to_i / Diagnosis::MB)
          slope = Cell::Count.new(figures["bytes_per_request"].to_i)
          low, high = figures.values_at("low", "high").map { _1 && Cell::Count.new(_1) }
          [PARTS.fetch(part), total, slope, (low && high) ? Cell::Span.new(low, high) : Cell::NONE]
        end
        heading = ["growth", "in all (MB)", "bytes a request, later half", "interval"]
        rows.empty? ? [] : [Table.new(heading, rows)]
      end

      #: () -> Report::Exhibit
      def chart
        values = @notebook.readings.product(parts).map do |reading, part|
          {requests: reading["requests"], part: PARTS.fetch(part), mb: (reading.part(part) / Diagnosis::MB).round(3)}
        end
        encoding = {x: {field: "requests", type: "quantitative"}, y: {field: "mb", type: "quantitative", title: "MB"},
                    color: {field: "part", type: "nominal", title: nil}}
        Report::Exhibit.new(title: "Memory over the soak", caption: "Each reading follows a full collection.",
          chart: {data: {values: values}, mark: {type: "line", tooltip: true}, encoding: encoding}, widget: nil, data: nil)
      end
    end
  end
end
