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

        ["A #{noun} takes #{amount} under #{options.title}. #{top_method(top)}", top_line].compact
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
        names = summary.endpoints.keys.map { |index| [index, endpoint(index), requests(index)] }
        caption = "By #{MEASURES.fetch(options.mode)}, for each #{noun}. Click a frame to zoom in."
        if graph.folded.positive?
          caption += " The lightest #{Figures.whole(graph.folded)} nodes are folded."
        end
        data = graph.to_h(options).merge("units" => units, "endpoints" => names)
        [Report::Exhibit.new(title: "Flame graph and call tree", caption: caption, chart: nil,
          widget: "profile", data: data)]
      end

      #: () -> Run::Record::json
      def to_h = super.merge("profile" => Listing.new(self).to_h)

      private

      #: (Float) -> String
      def share(weight) = Figures.percent(weight / summary.total)

      # One stall of the machine can make a method with a single sample the heaviest. So a method
      # needs several samples to be named. GC needs none, as it is timed and not sampled.
      #
      #: (Summary::Row) -> String
      def top_method(row)
        named = options.exact? || row.times >= FEWEST_TO_NAME || row.frame.name == Frame::GC ||
          row.own > summary.total / 2
        return "No method stands out in so few samples." unless named

        "The most goes to #{row.frame.name}: #{share(row.own)}."
      end

      #: () -> String?
      def top_line
        line, weight = summary.lines.find { |own, _| own.frame.app? }
        return unless line && weight

        "The app's costliest line is #{line.frame.file}:#{line.number}, with #{share(weight)}."
      end

      #: () -> String
      def amount
        number = Figures.number(summary.total / units)
        options.time? ? "#{number} ms of #{MEASURES.fetch(options.mode)}" : "#{number} new objects"
      end
    end
  end
end
