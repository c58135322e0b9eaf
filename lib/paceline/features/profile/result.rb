# frozen_string_literal: true

module Paceline
  module Profile
    # Where the time or the allocations of an app or a command went.
    class Result < Report::Result
      OUTSIDE = "(outside requests)"
      FEWEST_SAMPLES = 200
      FEWEST_TO_NAME = 5
      EXACT_TIMES = "ruby-prof slows every call, so trust its counts more than its times."
      EXACT_BLOCKS = "ruby-prof sees no blocks, so their work counts for the method that runs them, such as `each`, and for its gem."
      MEASURES = {"wall" => "wall time", "cpu" => "CPU time", "allocations" => "allocations"}.freeze #: Hash[String, String]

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

      # All rounds and workers, and only the endpoints that were asked for.
      #
      #: () -> Capture
      def capture
        @capture ||= begin
          all = run.measurements(0).filter_map { |part| Capture.of(run.dir, part) }.reduce(:merge!) || Capture.new
          wanted = @endpoints
          all.model.samples.select! { |key, _| wanted.include?(key[1]) } if wanted
          all.requests.select! { |endpoint, _| wanted.include?(endpoint) } if wanted
          all
        end
      end

      #: () -> Summary
      def summary = (@summary ||= Summary.new(capture.model))

      # What the weights are divided by.
      #
      #: () -> Integer
      def units = [capture.requests.values.sum, 1].max

      # Those of one endpoint. What is outside requests is shared among all.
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

        own = summary.lines.select { |place, _| place[0].app? }.first(1)
        most = stands_out?(top) ? "The most goes to #{top.frame.name}: #{share(top.own)}." : "No method stands out in so few samples."
        ["A #{noun} takes #{amount} under #{options.title}. #{most}",
          *own.map { |place, weight| "The app's costliest line is #{place[0].file}:#{place[1]}, with #{share(weight)}." }]
      end

      #: () -> Array[Table]
      def tables = summary.total.positive? ? Listing.new(self).tables : []

      #: () -> Array[String]
      def footnotes
        files = Files.written(run.dir).map { |viewer, path| "For #{viewer}: #{path}" }
        return files unless options.exact?

        [(EXACT_TIMES if options.unit == "ms"), EXACT_BLOCKS, *files].compact
      end

      #: () -> Array[[String, String]]
      def warnings
        found = Report::Warnings.new(self).to_a(%w[stopped_early failed_requests warmup_unfinished])
        return found if options.exact? || rounds.zero? || summary.count >= FEWEST_SAMPLES

        found << ["few_samples", "There are only #{Figures.count(summary.count, "sample")}, so the shares are rough. " \
          "Give more --rounds or a longer --round-time."]
      end

      #: () -> String
      def extent
        [Figures.count(rounds, "round"), Figures.count(capture.requests.values.sum, "profiled #{noun}"),
          Figures.count(summary.count, options.counted.chop), "seed #{run.settings.seed}"].join(", ")
      end

      #: () -> Array[Report::Exhibit]
      def exhibits
        return [] unless summary.total.positive?

        drawing = Drawing.new(capture.model, summary.tree)
        names = summary.endpoints.keys.map { |index| [index, endpoint(index), requests(index)] }
        folded = " The lightest #{Figures.whole(drawing.folded)} nodes are folded." if drawing.folded.positive?
        [Report::Exhibit.new(title: "Flame graph and call tree", chart: nil, widget: "profile",
          caption: "By #{MEASURES.fetch(options.mode)}, for each #{noun}. Click a frame to zoom in.#{folded}",
          data: drawing.to_h(options).merge("units" => units, "endpoints" => names))]
      end

      #: () -> Hash[String, untyped]
      def to_h = super.merge("profile" => Listing.new(self).to_h)

      #: (Float) -> String
      def share(weight) = Figures.percent(weight / summary.total)

      private

      # One stall of the machine makes any method's only sample the heaviest. Collections are timed, not sampled.
      #
      #: (Summary::Row) -> bool
      def stands_out?(row)
        options.exact? || row.times >= FEWEST_TO_NAME || row.frame.name == Frame::GC || row.own > summary.total / 2
      end

      #: () -> String
      def amount
        number = Figures.number(summary.total / units)
        (options.unit == "ms") ? "#{number} ms of #{MEASURES.fetch(options.mode)}" : "#{number} new objects"
      end
    end
  end
end
