# frozen_string_literal: true

require "json"

module Paceline
  module CLI
    # `paceline history`: records commits against a pinned reference, and lists their change points.
    class HistoryCommand < CommitCommand
      RECORDING = %w[every reference retry_skipped rounds budget on].freeze #: Array[String]

      # @rbs @range: String?
      # @rbs @recording: bool
      # @rbs @store: History::Store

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
        thor.option :series, banner: "NAME", desc: "One of the store's histories (default: app, startup or command)"
        thor.option :range, banner: "A..B", desc: "The commits to look at (default: all up to HEAD)"
        thor.option :every, banner: "N", desc: "Record every Nth commit, and the last"
        thor.option :reference, banner: "REF", desc: "Pin this commit (default: the store's, or else RANGE's first)"
        thor.option :retry_skipped, type: :boolean, desc: "Try again the commits that could not be measured"
        thor.option :rounds, banner: History::Recorder::ROUNDS.to_s, desc: "Rounds for each commit"
        thor.option :budget, banner: "TIME", desc: "Start no more commits after this time (default: no limit)"
        declare_subject(thor)
      end

      #: (Array[String], Hash[String, untyped]) -> void
      def initialize(arguments, flags)
        @recording = arguments.first == "record"
        words = arguments.drop(@recording ? 1 : 0)
        @range = (@recording || words.first.to_s.match?(%r{[^/]\.\.|\.\.[^/]})) ? words.shift : flags["range"]
        raise InputError, "Name the commits to record, as in: paceline history record v1.0..main." if @recording && !@range
        raise InputError, "`#{words.fetch(1)}` is one word too many. See `paceline help history`." if words.size > 1

        stray = RECORDING.find { |name| flags[name] } unless @recording
        raise InputError, "--#{stray.tr("_", "-")} goes with `paceline history record RANGE`. Leave it out." if stray

        super(words.first, flags)
        @store = History::Store.new(root, series)
      end

      #: () -> void
      def run = @recording ? record : show

      private

      #: () -> String
      def root = @flags["store"] || History::Store::HOME

      # A store's only series needs no name to be looked at.
      #
      #: () -> String
      def series
        kind = %w[series command startup].find { |name| @flags[name] }
        return (kind == "series") ? @flags.fetch("series") : kind if kind

        names = @recording ? [] : History::Store.series(root) #: Array[String]
        (names.size == 1) ? names.fetch(0) : "app"
      end

      #: () -> void
      def show
        if @store.entries.empty? && @store.damaged.empty?
          others = History::Store.series(root)
          remedy = "Give --series: #{others.join(", ")}."
          remedy = "Run `paceline history record RANGE`, or name the store with --store." if others.empty?
          raise InputError, "#{@store.dir} holds no history. #{remedy}"
        end
        found = timeline
        writer = begin_run("history")
        writer.amend("ending" => {"status" => "done"})
        conclude(writer, found)
      end

      #: () -> void
      def record
        recorder = History::Recorder.new(@store, @plan, @progress)
        commits = chosen(History::Commit.range(repository, @range.to_s))
        reference, old = references(commits.fetch(0))
        @store.open
        File.write(".paceline/.gitignore", "*\n") unless @flags["store"]
        with_lab(begin_run("history")) do |lab|
          recorder.pin(lab, reference, old)
          seconds = (@plan.settings.budget if @flags["budget"])
          recorder.record(lab, reference, commits, again: !!@flags["retry_skipped"], seconds: seconds)
        end
      end

      #: (Array[History::Commit]) -> Array[History::Commit]
      def chosen(commits)
        every = InputError.about("--every") { Quantity.count(@flags.fetch("every", "1"), 1..1_000_000) }
        commits.each_slice(every).map { |slice| slice.fetch(0) } | commits.last(1)
      end

      # The reference, and the store's own, if the clone has that.
      #
      #: (History::Commit) -> [History::Commit, History::Commit?]
      def references(first)
        pinned = @store.reference
        old = pinned&.then { |id| History::Commit.find(repository, id) if repository.commit?(id) }
        asked = @flags["reference"]&.then { |ref| History::Commit.find(repository, ref) }
        if pinned && !old && !asked
          raise InputError, "The reference #{pinned} is not in this clone. Fetch it; or, if the history was rewritten, " \
            "pin another with --reference. If that one is already recorded, the old entries still line up."
        end
        [asked || old || first, old]
      end

      # After a recording, all that leads up to the range's end is of interest.
      #
      #: () -> Hash[String, untyped]
      def timeline
        range = @recording ? @range.to_s.split(/\.\.\.?/, -1).last.to_s.sub(/\A\z/, "HEAD") : @range
        line = History::Commit.range(repository, range || "HEAD") if whole_clone? || (range && !@recording)
        metric = @flags["metric"] ? @plan.settings.metric : @store.entries.last&.values&.fetch("metric")
        History::Timeline.new(@store, line, partial: !@recording && !range.nil?).to_h(metric || @plan.settings.metric)
      end

      #: () -> bool
      def whole_clone?
        !repository.shallow? && !repository.commit?("HEAD").nil?
      rescue InputError
        false
      end

      #: (Run::Writer, ?Hash[String, untyped]) -> void
      def conclude(writer, found = timeline)
        File.write(File.join(writer.dir, History::Result::FILE), JSON.generate(found))
        super(writer)
      end
    end
  end
end
