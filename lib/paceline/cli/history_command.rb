# frozen_string_literal: true

module Paceline
  module CLI
    # `paceline history`: records commits against a pinned reference, and lists their change points.
    class HistoryCommand < Command
      RECORDING = %w[every reference retry_skipped rounds budget on].freeze #: Array[String]

      # Matches A..B, but not a path such as ../app.
      RANGE = %r{[^/]\.\.|\.\.[^/]}

      #: () -> bool
      def self.many? = true

      #: () -> Symbol
      def self.group = :commits

      #: (singleton(Thor)) -> void
      def self.declare(thor)
        thor.desc "history [record RANGE] [APP]", "Record commits, and find steps and creep"
        thor.long_desc <<~TEXT, wrap: false
          `record` measures each commit of RANGE that the store lacks against a pinned
          reference commit. Both forms list the change points, and leave a dashboard.

            paceline history record v1.0..main --every 5
            paceline history record HEAD~50..HEAD --command 'ruby bench.rb' --build make
            paceline history --range v1.0..main
        TEXT
        thor.option :store, banner: "DIR", desc: "The store (default: #{History::Store::HOME})"
        thor.option :series, banner: "NAME",
          desc: "One of the store's histories (default: app, startup or command)"
        thor.option :range, banner: "A..B", desc: "The commits to look at (default: all up to HEAD)"
        thor.option :every, banner: "N", desc: "Record every Nth commit, and the last"
        thor.option :reference, banner: "REF",
          desc: "Pin this commit (default: the store's, or else RANGE's first)"
        thor.option :retry_skipped, type: :boolean,
          desc: "Try again the commits that could not be measured"
        thor.option :rounds, banner: History::Recorder::ROUNDS.to_s, desc: "Rounds for each commit"
        thor.option :budget, banner: "TIME",
          desc: "Start no more commits after this time (default: no limit)"
        CommitFlags.declare(thor)
      end

      #: () -> void
      def run
        range, app = read_words
        plan = CommitFlags.read(app, flags)
        dir = File.expand_path(app || ".")
        metric = plan.settings.metric if flags["metric"]
        overview = History::Overview.new(History::Store.new(root, series), dir, metric: metric)
        recording? ? record(plan, overview, range.to_s) : show(plan, overview, range)
      end

      private

      #: () -> bool
      def recording? = argument.first == "record"

      # The range of commits and the app's folder. Either may be left out.
      #
      #: () -> [String?, String?]
      def read_words
        words = argument.drop(recording? ? 1 : 0)
        range = (recording? || words.first.to_s.match?(RANGE)) ? words.shift : flags["range"]
        if recording? && !range
          raise InputError.new("Name the commits to record, as in: " \
            "paceline history record v1.0..main.", code: :bad_usage)
        end
        if words.size > 1
          raise InputError.new("`#{words.fetch(1)}` is one word too many.", code: :bad_usage,
            remedy: "See `paceline help history`.")
        end

        stray = RECORDING.find { |name| flags[name] } unless recording?
        return [range, words.first] unless stray

        raise InputError.new("#{Flags.switch(stray)} goes with `paceline history record RANGE`.",
          code: :bad_usage, flag: Flags.switch(stray), remedy: "Leave it out.")
      end

      #: () -> String
      def root = flags["store"] || History::Store::HOME

      # To look at a store with only one series, the user does not have to name it.
      #
      #: () -> String
      def series
        return flags.fetch("series") if flags["series"]
        return "command" if flags["command"]
        return "startup" if flags["startup"]

        names = History::Store.series(root)
        (names.size == 1 && !recording?) ? names.fetch(0) : "app"
      end

      #: (Plan::Experiment, History::Overview, String?) -> void
      def show(plan, overview, range)
        refuse_empty(overview.store)
        in_session(plan) { |session| overview.run(session, range) }
      end

      #: (History::Store) -> void
      def refuse_empty(store)
        return if store.entries.any? || store.damaged.any?

        others = History::Store.series(root)
        remedy = "Run `paceline history record RANGE`, or name the store with --store."
        remedy = "Give --series: #{others.join(", ")}." if others.any?
        raise InputError.new("#{store.dir} holds no history.", code: :not_found, file: store.dir,
          remedy: remedy)
      end

      #: (Plan::Experiment, History::Overview, String) -> void
      def record(plan, overview, range)
        recording = History::Recording.new(overview, range, reference: flags["reference"],
          every: Flags.count(flags, "every", 1..1_000_000) || 1)
        placement = FleetFlags.read(flags)
        seconds = plan.settings.budget if flags["budget"]
        in_session(plan, always_print: true) do |session|
          recording.run(session, placement, again: !!flags["retry_skipped"], seconds: seconds)
        end
      end
    end
  end
end
