# frozen_string_literal: true

module Paceline
  module Fix
    # What a run of `fix` found, in sentences.
    class Answer
      # @rbs @run: Run::Folder
      # @rbs @stored: Stored

      #: (Integer) -> String
      def self.patches(count) = "#{count} #{(count == 1) ? "patch" : "patches"}"

      #: (Run::Folder, Stored) -> void
      def initialize(run, stored)
        @run = run
        @stored = stored
      end

      #: () -> Array[String]
      def sentences
        best = @stored.fixes.first
        return [nothing] unless best

        all = @stored.combined
        return [unconfirmed] unless all&.confirmed?

        [@stored.fixes.one? ? single(best, all) : several(all)]
      end

      private

      #: () -> String
      def nothing
        tried = @stored.rejected
        return "The run ended before a patch was proven." unless @run.ending.done?
        return tried.fetch(0).sentence if tried.one?
        return "#{tried.size} patches were tried, and none is proven faster." if tried.any?
        return "The audit found nothing to fix." if @stored.advice.empty?

        "There is no patch to try: no finding has a safe edit."
      end

      #: () -> String
      def unconfirmed
        titles = @stored.combined&.unconfirmed.to_a
        some = titles.size.between?(1, @stored.fixes.size - 1)
        "#{Answer.patches(@stored.fixes.size)} passed a first timing, but the run ended before " \
          "fresh rounds confirmed #{some ? Figures.list(titles.map(&:inspect)) : "that"}. " \
          "Your checkout is unchanged. Give a larger --budget."
      end

      #: (Stored::Entry, Stored::Entry) -> String
      def single(fix, all)
        proven = "1 patch makes #{gain(fix)}, with the same responses and writes."
        fix.endpoint ? "#{proven} #{overall("It makes", all)}" : proven
      end

      #: (Stored::Entry) -> String
      def several(all)
        "#{Answer.patches(@stored.fixes.size)} are proven faster, with the same responses and " \
          "writes. #{overall("Together they make", all)}"
      end

      #: (String, Stored::Entry) -> String
      def overall(start, all)
        return "#{start} #{gain(all)}." if all.outcome == :better

        range = all.interval&.then { |found| " (#{Figures.range(found.low, found.high)})" }
        "The whole scenario is #{(all.outcome == :same) ? "the same" : "undecided"}#{range}."
      end

      #: (Stored::Entry) -> String
      def gain(entry)
        ends = entry.interval.to_a.map { |share| share.to_f.abs }.sort.map { Figures.percent(_1) }
        word = (entry.metric.name == "mean_ms") ? "faster" : "better in #{entry.metric.label}"
        "#{entry.endpoint || "the whole scenario"} #{Figures.percent(entry.change)} #{word} " \
          "(#{Figures.share(@run.settings.confidence)} interval: #{ends.join(" to ")})"
      end
    end
  end
end
