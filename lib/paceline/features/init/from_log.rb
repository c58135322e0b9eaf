# frozen_string_literal: true

module Paceline
  module Init
    # Fills a draft from a log of requests.
    class FromLog
      MOST = 50
      FORMATS = [Log::RailsLines, Log::NginxLines, Log::LogrageLines].freeze #: Array[untyped]
      REASONS = {
        asset: "assets", health: "health checks", failed: "failed requests", redirect: "redirects",
        entrance: "sign-in and account pages", harmful: "GETs that may sign out or change data",
        secret: "paths that hold a secret", odd: "other methods and unusable paths", rare: "rare routes"
      }.freeze #: Hash[Symbol, String]

      # @rbs @source: Source
      # @rbs @draft: Draft
      # @rbs @progress: Experiment::Progress
      # @rbs @pages: Array[Page]?
      # @rbs @counts: Array[Integer]
      # @rbs @total: Integer
      # @rbs @summary: Integer

      #: (Source, Draft, Experiment::Progress) -> void
      def initialize(source, draft, progress)
        @source = source
        @draft = draft
        @progress = progress
      end

      # Groups by the app's routes, and keeps what works on its data.
      #
      #: (Workshop) -> void
      def fill_with(workshop)
        pages = pages(workshop.routes)
        Entrance.new(workshop, @draft).enter do |trial|
          tried = trial.sift(pages, MOST)
          next keep_all(tried.fetch(0)) if tried.all?(&:problem)

          add(tried)
          replaced = tried.zip(pages).count { |now, before| !now.problem && !now.rows.intersect?(before&.rows.to_a) }
          actions = Figures.count(replaced, "action")
          @draft.notes << "For #{actions}, no logged id worked, so the app's records stand in." if replaced.positive?
        end
      end

      # Without an app, nothing is tried.
      #
      #: () -> void
      def fill = add(pages([]))

      private

      # Only the actions that are kept stand for any of the log.
      #
      #: (Array[Page]) -> void
      def add(pages)
        pages.each { |page| @draft.add(page) }
        kept = pages.zip(@counts).sum { |page, count| page.problem ? 0 : count.to_i }
        lost = " Those that are left as comments would add #{share(@counts.sum - kept)}." if kept < @counts.sum
        @draft.notes[@summary] += " The actions stand for #{share(kept)}.#{lost}"
      end

      #: (Page) -> void
      def keep_all(first)
        @draft.notes << "No action works on this app yet, so all are kept as the log has them. The first: #{first.problem}"
        fill
      end

      #: (Array[Route]) -> Array[Page]
      def pages(routes)
        @pages ||= begin
          router = Log::Router.new(routes)
          tally = Log::Tally.new(router)
          reader = read(tally)
          notes = reader.finish
          @total = tally.total
          groups = busiest(tally)
          @counts = groups.map(&:count)
          @summary = @draft.notes.size
          @draft.notes.concat(account(reader.kind, tally), notes)
          scale = [groups.fetch(0).count / 1000.0, 1.0].max
          groups.map { |group| group.page([(group.count / scale).round, 1].max, router.route(group.spec)&.rows.to_a) }
        end
      end

      # The first request settles the format, so that a request which is logged in
      # two formats counts once.
      #
      #: (Log::Tally) -> untyped
      def read(tally)
        @progress.step("Reading #{@source.path}")
        reader = nil #: untyped
        lines = 0
        @source.each_line do |line|
          lines += 1 if line.match?(/\S/n)
          reader ||= FORMATS.find { |format| format.match?(line) }&.new(tally)
          reader&.read(line)
        end
        if @source.damaged?
          @draft.notes << "#{File.basename(@source.path)} is damaged or cut short. What came before that was read."
        end
        note_unread(lines - tally.total) if reader && !reader.is_a?(Log::RailsLines)
        reader or @source.fail! "holds no request that Paceline can read. " \
          "Name a HAR file, or a Rails, Lograge or nginx access log, plain or gzipped."
      end

      # For formats with a line for each request. Most lines of Rails' own log are about other things.
      #
      #: (Integer) -> void
      def note_unread(count)
        @draft.notes << "Skipped #{Figures.count(count, "line")} that Paceline did not understand." if count.positive?
      end

      #: (Log::Tally) -> Array[Log::Group]
      def busiest(tally)
        groups = tally.groups
        tally.dropped[:rare] += groups.drop(MOST).sum(&:count)
        return groups.first(MOST) if groups.any?

        @source.fail! "holds no successful GET of a page. " \
          "#{left_out(tally).join(" ")} Use a log with more traffic."
      end

      #: (String, Log::Tally) -> Array[String]
      def account(kind, tally)
        total = Figures.count(tally.total, "request")
        ["Read #{File.basename(@source.path)} as #{kind} of #{total}.", *left_out(tally)]
      end

      #: (Log::Tally) -> Array[String]
      def left_out(tally)
        writes = tally.dropped[:write]
        others = REASONS.filter_map do |reason, words|
          "#{words} #{share(tally.dropped[reason])}" if tally.dropped[reason].positive?
        end
        [
          ("Writes are left out, as a log does not hold what they sent: #{share(writes)}." if writes.positive?),
          ("Left out: #{others.join(", ")}." if others.any?)
        ].compact
      end

      #: (Integer) -> String
      def share(count) = format("%s (%.1f%%)", Figures.whole(count), 100.0 * count / @total)
    end
  end
end
