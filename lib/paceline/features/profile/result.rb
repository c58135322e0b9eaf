# frozen_string_literal: true

module Paceline
  module Profile
    # Where the time or the allocations of an app or a command went.
    class Result < Report::Result
      OUTSIDE = "(outside requests)"
      FEWEST_SAMPLES = 200
      FEWEST_TO_NAME = 5
      EXACT_TIMES = "ruby-prof slows every call, so trust its counts more than its times."
      EXACT_BLOCKS = "ruby-prof sees no blocks, so their work counts for the method that " \
        "runs them, such as `each`, and for its gem."
      MEASURES = {
        "wall" => "wall time", "cpu" => "CPU time", "allocations" => "allocations"
      }.freeze #: Hash[String, String]

      attr_reader :options #: Options

      # @rbs @endpoints: Array[Integer]?
      # @rbs @capture: Capture?
      # @rbs @summary: Summary?

      #: (Run::Folder) -> void
      def initialize(run)
        super(Run::Folder.new(run.dir, kind: :diagnostic))
        stored = Stored.new(run.plan.raw("profile"))
        @options = stored.options
        @endpoints = stored.endpoints
      end

      # All rounds and workers together, with only the endpoints that were asked for.
      #
      #: () -> Capture
      def capture
        @capture ||= begin
          captures = run.measurements(0).filter_map { |part| Capture.of(run.dir, part) }
          all = captures.reduce(:merge!) || Capture.new
          wanted = @endpoints
          all.keep_endpoints(wanted) if wanted
          all
        end
      end

      #: () -> Summary
      def summary = (@summary ||= Summary.new(capture.model))

      # The number of requests, runs or boots. Weights are divided by it.
      #
      #: () -> Integer
      def units = [capture.requests.values.sum, 1].max

      # The requests of one endpoint. Work outside requests is shared among all requests.
      #
      #: (Integer?) -> Integer
      def requests(endpoint) = (endpoint && capture.requests[endpoint]) || units

      #: () -> String
      def noun = (options.scope == "boot") ? "boot" : run.unit

      #: (Integer?) -> String
      def endpoint(index)
        return run.endpoints.fetch(index) if index

        (options.scope == "requests" && !options.native?) ? OUTSIDE : "all"
      end

      #: () -> Array[String]
      def sentences
        top = summary.rows.first
        return ["Nothing was profiled."] unless top && summary.total.positive?

        [top_line, "A #{noun} takes #{amount} under #{options.title}. #{top_method(top)}"].compact
      end

      #: () -> Array[Table]
      def tables = summary.total.positive? ? Listing.new(self).tables : []

      #: () -> Array[String]
      def footnotes
        files = Exports.written(run.dir).map { |viewer, path| "For #{viewer}: #{path}" }
        return files unless options.exact?

        [(EXACT_TIMES if options.time?), EXACT_BLOCKS, *files].compact
      end

      #: () -> Array[[String, String]]
      def warnings
        kinds = %w[stopped_early failed_requests warmup_unfinished]
        found = Report::Warnings.new(self).to_a(kinds)
        return found if options.exact? || rounds.zero? || summary.count >= FEWEST_SAMPLES

        samples = Figures.count(summary.count, "sample")
        found << ["few_samples", "There are only #{samples}, so the shares are rough. " \
          "Give more --rounds or a longer --round-time."]
      end

      #: () -> String
      def extent
        profiled = Figures.count(capture.requests.values.sum, "profiled #{noun}")
        counted = Figures.count(summary.count, options.exact? ? "call" : "sample")
        "#{Figures.count(rounds, "round")}, #{profiled}, #{counted}, seed #{run.settings.seed}"
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        return [] unless summary.total.positive?

        graph = FlameGraph.new(capture.model, summary.tree)
        caption = "Each box is a method, as wide as its #{MEASURES.fetch(options.mode)}, " \
          "above the methods that it calls. Click one to zoom in."
        if graph.folded.positive?
          caption += " The lightest #{Figures.whole(graph.folded)} nodes are folded."
        end
        [Report::Exhibit.new(title: "Flame graph and call tree", caption: caption, chart: nil,
          widget: "profile", data: graph_data(graph))]
      end

      #: () -> Run::Record::json
      def to_h = super.merge("profile" => Listing.new(self).to_h)

      private

      #: (FlameGraph) -> Run::Record::json
      def graph_data(graph)
        names = summary.endpoints.keys.map { |index| [index, endpoint(index), requests(index)] }
        searchable = summary.line_samples.slice(*summary.lines.keys.first(Listing::KEPT))
        line = costliest_line
        graph.to_h(options).merge(
          "units" => units, "endpoints" => names, "lines" => graph.lines(searchable, options),
          "costliest" => line && place(line)
        )
      end

      #: (Float) -> String
      def share(weight) = Figures.percent(weight / summary.total)

      # One stall of the machine can make a method or a line with a single sample the heaviest.
      # So it needs several samples to be named.
      #
      #: (Float, Integer) -> bool
      def stands_out?(weight, samples)
        options.exact? || samples >= FEWEST_TO_NAME || weight > summary.total / 2
      end

      # GC needs no samples, as it is timed.
      #
      #: (Summary::Row) -> String
      def top_method(row)
        named = stands_out?(row.own, row.times) || row.frame.name == Frame::GC
        return "No method stands out in so few samples." unless named

        "The costliest single method is #{row.frame.name}, with #{share(row.own)}."
      end

      #: () -> Summary::Line?
      def costliest_line
        line, weight = summary.lines.find { |own, _| own.frame.app? }
        return unless line && weight

        line if stands_out?(weight, summary.line_samples.fetch(line).sum(&:times))
      end

      #: (Summary::Line) -> String
      def place(line) = "#{line.frame.file}:#{line.number}"

      #: () -> String?
      def top_line
        line = costliest_line
        return unless line

        "The app's costliest line is #{place(line)}, " \
          "with #{share(summary.lines.fetch(line))} of the #{MEASURES.fetch(options.mode)}."
      end

      #: () -> String
      def amount
        number = Figures.number(summary.total / units)
        options.time? ? "#{number} ms of #{MEASURES.fetch(options.mode)}" : "#{number} new objects"
      end
    end
  end
end
