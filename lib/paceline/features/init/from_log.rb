# frozen_string_literal: true

module Paceline
  module Init
    # Fills a draft from a log of requests.
    class FromLog
      MAX_ACTIONS = 50
      FORMATS = [
        Log::RailsLines, Log::NginxLines, Log::ThrusterLines, Log::LogrageLines
      ].freeze #: Array[singleton(Log::Lines)]
      REASONS = {
        asset: "assets", health: "health checks", failed: "failed requests",
        redirect: "redirects", account_page: "sign-in and account pages",
        harmful: "GETs that may sign out or change data", secret: "paths that hold a secret",
        odd: "other methods and unusable paths", rare: "rare routes"
      }.freeze #: Hash[Symbol, String]

      # @rbs @input: InputFile
      # @rbs @draft: Draft
      # @rbs @progress: Experiment::Progress
      # @rbs @pages: Array[Page]?
      # @rbs @counts: Array[Integer]
      # @rbs @total: Integer
      # @rbs @summary_index: Integer

      #: (InputFile, Draft, Experiment::Progress) -> void
      def initialize(input, draft, progress)
        @input = input
        @draft = draft
        @progress = progress
      end

      # Groups by the app's routes, and keeps what works on its data.
      #
      #: (AppCopy) -> void
      def fill_with(app)
        pages = pages(app.routes)
        SignInFinder.new(app, @draft).boot do |tester|
          @progress.step("Trying its pages")
          tried = tester.test_all(pages, MAX_ACTIONS)
          next keep_all(tried.fetch(0)) if tried.all?(&:problem)

          add(tried)
          note_replaced_ids(tried, pages)
        end
      end

      # Without an app, nothing is tried.
      #
      #: () -> void
      def fill = add(pages([]))

      private

      #: (Array[Page], Array[Page]) -> void
      def note_replaced_ids(tried, logged)
        replaced = tried.zip(logged).count do |now, before|
          !now.problem && !now.rows.intersect?(before&.rows.to_a)
        end
        return if replaced.zero?

        actions = Figures.count(replaced, "action")
        @draft.notes << "For #{actions}, no logged id worked, so the app's records stand in."
      end

      # Adds the pages, and notes what share of the log the working ones cover.
      #
      #: (Array[Page]) -> void
      def add(pages)
        pages.each { |page| @draft.add(page) }
        kept = pages.zip(@counts).sum { |page, count| page.problem ? 0 : count.to_i }
        lost = @counts.sum - kept
        comments = " Those that are left as comments would add #{share(lost)}." if lost.positive?
        @draft.notes[@summary_index] += " The actions stand for #{share(kept)}.#{comments}"
      end

      #: (Page) -> void
      def keep_all(first)
        @draft.notes << "No action works on this app yet, so all are kept as the log has them. " \
          "The first: #{first.problem}"
        fill
      end

      #: (Array[Route]) -> Array[Page]
      def pages(routes) = (@pages ||= read_pages(Log::Router.new(routes)))

      #: (Log::Router) -> Array[Page]
      def read_pages(router)
        tally = Log::Tally.new(router)
        reader = read(tally)
        notes = reader.finish
        @total = tally.total
        groups = busiest(tally)
        @counts = groups.map(&:count)
        @summary_index = @draft.notes.size
        @draft.notes.concat(summary(reader.kind, tally), notes)
        scale = [groups.fetch(0).count / 1000.0, 1.0].max
        groups.map do |group|
          weight = [(group.count / scale).round, 1].max
          group.page(weight, router.route(group.spec)&.rows.to_a)
        end
      end

      # The first request settles the format, so that a request which is logged in
      # two formats counts once.
      #
      #: (Log::Tally) -> Log::Lines
      def read(tally)
        @progress.step("Reading #{@input.path}")
        reader = nil #: Log::Lines?
        lines = 0
        @input.each_line do |line|
          lines += 1 if line.match?(/\S/n)
          reader ||= FORMATS.find { |format| format.match?(line) }&.new(tally)
          reader&.read(line)
        end
        if @input.damaged?
          @draft.notes << "#{File.basename(@input.path)} is damaged or cut short. " \
            "What came before that was read."
        end
        note_unread(lines - tally.total) if reader&.only_requests?
        reader or @input.fail! "holds no request that Paceline can read. " \
          "Name a HAR file, or a Rails, Lograge or nginx access log, plain or gzipped."
      end

      #: (Integer) -> void
      def note_unread(count)
        return unless count.positive?

        @draft.notes << "Skipped #{Figures.count(count, "line")} that Paceline did not understand."
      end

      #: (Log::Tally) -> Array[Log::Group]
      def busiest(tally)
        groups = tally.groups
        tally.dropped[:rare] += groups.drop(MAX_ACTIONS).sum(&:count)
        return groups.first(MAX_ACTIONS) if groups.any?

        @input.fail! "holds no successful GET of a page. " \
          "#{left_out(tally).join(" ")} Use a log with more traffic."
      end

      #: (String, Log::Tally) -> Array[String]
      def summary(kind, tally)
        total = Figures.count(tally.total, "request")
        ["Read #{File.basename(@input.path)} as #{kind} of #{total}.", *left_out(tally)]
      end

      #: (Log::Tally) -> Array[String]
      def left_out(tally)
        notes = [] #: Array[String]
        writes = tally.dropped[:write]
        if writes.positive?
          notes << "Writes are left out, as a log does not hold what they sent: #{share(writes)}."
        end
        others = REASONS.filter_map do |reason, words|
          "#{words} #{share(tally.dropped[reason])}" if tally.dropped[reason].positive?
        end
        notes << "Left out: #{others.join(", ")}." if others.any?
        notes
      end

      #: (Integer) -> String
      def share(count) = format("%s (%.1f%%)", Figures.whole(count), 100.0 * count / @total)
    end
  end
end
