# frozen_string_literal: true

require "shellwords"

module Paceline
  module Fix
    # The patches that a run has proven, and those that it has not. Its rounds are in the
    # comparisons inside its folder.
    class Result < Report::Result
      WIDTH = 100

      # The short text's lines for the heading, the command and the gaps around them.
      FRAME = 4
      LIMITS = "The proof covers the scenario's requests, user and data. It compares no files " \
        "and nothing that goes to Redis or another service. Run your tests too."
      MIGRATE = "bin/rails db:migrate"

      # @rbs @stored: Stored

      #: (Run::Folder) -> void
      def initialize(run)
        super
        @stored = Stored.new(run.head.raw("fix"))
      end

      # Those of its longest comparison.
      #
      #: () -> Integer
      def rounds
        [*@stored.fixes, *@stored.rejected, @stored.combined].compact.map(&:rounds).max || 0
      end

      #: () -> Array[String]
      def sentences = Answer.new(run, @stored).sentences

      #: () -> Symbol?
      def mood = (:better if confirmed?)

      #: () -> Array[Table]
      def tables = [fixes_table, endpoints_table].reject(&:empty?)

      # The best patches, how to apply them, and a line for each of the rest while there is room.
      #
      #: (Integer) -> Report::Overview
      def overview(rows)
        answer = sentences.sum { |text| Report::Columns.wrap(text, WIDTH).size }
        room = rows - answer - (@stored.fixes.any? ? FRAME : 0) - (warnings.any? ? 1 : 0)
        table = fixes_table.first([room - 1, 1].max)
        Report::Overview.new(tables: [table], listings: command,
          notes: notes([room - table.rows.size, 1].max, table.rows.size))
      end

      #: () -> Array[[String, String]]
      def listings
        patches = @stored.fixes.filter_map.with_index(1) do |fix, rank|
          text = TextFile.peek(path(fix).to_s) if fix.patch&.start_with?("#{Log::PROVEN}/")
          ["#{rank}. #{fix.title}", text] if text
        end #: Array[[String, String]]
        pages = @stored.rejected.select { |entry| entry.diff.any? }.map do |entry|
          ["How #{entry.title} (+) changes the response (-)", entry.diff.join("\n")]
        end #: Array[[String, String]]
        command + patches + pages
      end

      #: () -> Array[String]
      def footnotes
        gaps = @stored.fixes.flat_map.with_index(1) do |fix, rank|
          fix.notes.map { |note| "Not covered by #{rank}: #{note}" }
        end
        advice = @stored.advice.map do |one|
          "No patch for #{[one.code, one.place].compact.join(" at ")}: #{one.message} #{one.reason}"
        end
        [*gaps, *(LIMITS if @stored.fixes.any?), *rejections, *advice]
      end

      #: () -> Array[[String, String]]
      def warnings = Report::Warnings.new(self).to_a(%w[stopped_early])

      #: () -> Array[String]
      def observed = []

      #: () -> String
      def extent
        tried = Answer.patches(@stored.fixes.size + @stored.rejected.size)
        fresh = Figures.count(@stored.combined&.rounds.to_i, "fresh round")
        "#{tried} tried, #{fresh} to confirm, seed #{run.settings.seed}"
      end

      #: () -> Run::Record::json
      def to_h
        {
          "format" => FORMAT, "run" => run.dir,
          **run.settings.to_h.slice("seed", "confidence", "margin"), "answer" => sentences,
          "fixes" => @stored.fixes.map { |fix| entry_hash(fix) },
          "rejected" => @stored.rejected.map { |entry| entry_hash(entry) },
          "combined" => @stored.combined&.then { |all| entry_hash(all) },
          "advice" => @stored.advice.map(&:to_h), "applied" => @stored.applied?,
          "warnings" => warning_hashes, **run.head.to_h.slice("time_spent")
        }
      end

      private

      #: () -> bool
      def confirmed? = !!@stored.combined&.confirmed?

      #: () -> bool
      def migrates? = @stored.fixes.flat_map(&:files).any?(%r{\Adb/\w*migrate/})

      #: (Stored::Entry) -> String?
      def path(entry) = entry.patch&.then { |file| File.absolute_path(file, run.dir) }

      #: (String) -> String
      def short_path(file) = Report::RunPath.new(run).of(file)

      #: (Stored::Entry) -> Run::Record::json
      def entry_hash(entry)
        timing = entry.run&.then { |folder| File.absolute_path(folder, run.dir) }
        found = entry.to_h.merge("patch" => path(entry), "run" => timing)
        found.transform_keys("notes" => "not_covered")
      end

      # Git takes a patch's paths from the current folder.
      #
      #: () -> Array[[String, String]]
      def command
        file = @stored.combined&.then { |all| path(all) }
        return [] unless file

        here = File.identical?(run.plan.app_dir.to_s, ".")
        shown = (here ? short_path(file) : file).shellescape
        where = ", in the app's folder" unless here
        if @stored.applied?
          done = migrates? ? "Applied. Now run #{MIGRATE}." : "Applied."
          return [["#{done} To undo the edits#{where}", "git apply -R #{shown}"]]
        end

        what = @stored.fixes.one? ? "it" : "them all (1.patch and so on have one each)"
        [["To apply #{what}#{" anyway" unless confirmed?}#{where}",
          "git apply #{shown}#{" && #{MIGRATE}" if migrates?}"]]
      end

      #: () -> Array[String]
      def rejections
        @stored.rejected.map do |entry|
          file = short_path(entry.patch.to_s).shellescape
          again = " To give it more time: paceline fix --patch #{file}"
          "#{entry.sentence}#{again if entry.open?}"
        end
      end

      # At most `room` lines. The last counts what is left out.
      #
      #: (Integer, Integer) -> Array[String]
      def notes(room, fixes_shown)
        alone = @stored.fixes.empty? && @stored.rejected.one?
        reasons = @stored.rejected.map do |entry|
          "#{entry.status}: #{Report::Columns.cut(entry.title, WIDTH / 3)}: #{entry.reason}"
        end
        details = alone ? @stored.rejected.fetch(0).diff : reasons
        shown = details.first(room - 1).map { |line| Report::Columns.cut(line, WIDTH) }
        open, failed = @stored.rejected.drop(alone ? 1 : shown.size).partition(&:open?)
        counts = {
          "more proven" => @stored.fixes.size - fixes_shown,
          "not proven in time" => open.size, "rejected" => failed.size,
          "without a safe edit" => @stored.advice.size
        }
        rest = counts.filter_map { |words, count| "#{count} #{words}" if count.positive? }
        gaps = "caveats to read before you merge" if @stored.fixes.any?
        more = [*rest, gaps].compact
        more.empty? ? shown : [*shown, "Not shown: #{more.join(", ")}."]
      end

      #: (Stored::Figure) -> Table::row
      def cells(figure)
        before, after = figure.queries.map { |count| Figures.whole(count.round) }
        [
          figure.endpoint || "whole scenario", Cell::Change.new(figure.change),
          figure.interval || Cell::NONE, Cell::Note.new(before ? "#{before} → #{after}" : "-")
        ]
      end

      #: () -> Table
      def fixes_table
        rows = @stored.fixes.map.with_index(1) do |fix, rank|
          ["#{rank}. #{fix.title}", *cells(fix)] #: Table::row
        end
        Table.new(%w[patch endpoint change interval queries], rows,
          title: confirmed? ? "Proven patches" : "Patches that are not confirmed")
      end

      #: () -> Table
      def endpoints_table
        all = @stored.combined
        figures = all&.timed? ? [all, *all.endpoints] : [] #: Array[Stored::Figure]
        rows = figures.map do |figure|
          [*cells(figure), Cell::Outcome.new(figure.outcome)] #: Table::row
        end
        heading = ["all patches, on fresh rounds", "change", "interval", "queries", "outcome"]
        Table.new(heading, rows)
      end
    end
  end
end
