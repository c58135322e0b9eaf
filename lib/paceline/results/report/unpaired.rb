# frozen_string_literal: true

require "fileutils"

module Paceline
  module Report
    # Makes one run out of several that were not measured together. It has all their variants.
    # Rounds with the same number share a folder, but they are not paired.
    class Unpaired
      # One variant of one of the runs: its `name` here, and its `own` there.
      Side = Struct.new(
        :name, #: String
        :run, #: Run::Folder
        :own #: String
      )

      # @rbs @runs: Hash[String, Run::Folder]
      # @rbs @sides: Array[Side]
      # @rbs @endpoints: Array[String]

      # `runs` are keyed by their labels. The first run's first variant is the baseline.
      #
      #: (Hash[String, Run::Folder]) -> void
      def initialize(runs)
        @runs = runs
        @sides = runs.flat_map do |label, run|
          several = run.variants.size > 1
          run.variants.map { |own| Side.new(several ? "#{label}: #{own}" : label, run, own) }
        end
        @endpoints = runs.values.flat_map(&:endpoints).uniq
        runs.each { |label, run| check(label, run) }
      end

      #: (Run::Writer) -> void
      def write_rounds(writer)
        rounds = @runs.values.map { |run| run.rounds.size }.max.to_i
        rounds.times { |place| write_round(place, writer) }
      end

      #: () -> Run::Head
      def head
        kept = first.head.to_h.slice("format", "paceline", "started_at", "host")
        command = Result::KINDS.key?(first.command) ? "report" : first.command
        own = {"command" => command, "plan" => plan, "paired" => false, "notes" => notes}
        Run::Head.new(kept.merge(own))
      end

      #: () -> Run::Ending
      def ending
        failed = @sides.to_h { |side| [side.name, side.run.ending.failed_requests[side.own]] }
        Run::Ending.new({"status" => "done", "failed" => failed.compact})
      end

      private

      #: () -> Run::Folder
      def first = @runs.values.fetch(0)

      #: (String, Run::Folder) -> void
      def check(label, run)
        if run.rounds.empty?
          raise InputError.new("#{label} has no finished round.", code: :bad_run,
            remedy: "Leave it out, or `paceline resume` it.")
        end

        primary = first.settings.metric
        return if run.unit == first.unit && run.metrics.include?(primary)

        raise InputError.new("#{label} did not measure what #{@runs.keys.first} did: " \
          "the #{primary.label} of a #{first.unit}.", code: :bad_run, remedy: "Report it alone.")
      end

      #: (Integer, Run::Writer) -> void
      def write_round(place, writer)
        folder = writer.round(place + 1)
        variants = @sides.each.with_index(1).filter_map do |side, file|
          part = side.run.rounds[place]&.of(side.own)&.first
          next unless part

          target = File.join(writer.round_dir(place + 1), "#{file}.requests")
          copy(part.requests_path.to_s, target, side.run.endpoints)
          no_twins = {} #: Run::Record::json
          part.to_h.merge("name" => side.name, "file" => file, "group" => 0, "twins" => no_twins)
        end
        seconds = @runs.values.filter_map { |run| run.rounds[place] }.sum(&:seconds)
        folder.finish("index" => place + 1, "kind" => "timed", "seconds" => seconds,
          "slices" => 0, "variants" => variants)
      end

      # Each request gets the number that its endpoint has here.
      #
      #: (String, String, Array[String]) -> void
      def copy(source, target, endpoints)
        places = endpoints.map { |name| @endpoints.index(name).to_i }
        return FileUtils.cp(source, target) if places == places.each_index.to_a

        records = File.binread(source).scan(/.{#{Load::RequestLog::SIZE}}/mno).map do |record|
          *before, endpoint, bits = record.to_s.unpack(Load::RequestLog::LAYOUT) #: Array[untyped]
          [*before, places.fetch(endpoint), bits].pack(Load::RequestLog::LAYOUT)
        end
        File.binwrite(target, records.join)
      end

      # The rate is left out. Each run's own warnings say whether it was sustained.
      #
      #: () -> Run::Record::json
      def plan
        variants = @sides.map do |side|
          variant = side.run.plan.variants.find { |one| one.name == side.own }
          variant.to_h.merge("name" => side.name)
        end
        {
          "settings" => {"users" => 1}.merge(first.settings.to_h.except("rate")),
          "unit" => first.unit, "variants" => variants,
          "metrics" => @runs.values.map(&:metrics).reduce(:&).to_a.map(&:name),
          "scenario" => {"endpoints" => @endpoints}
        }
      end

      #: () -> Array[Array[String]]
      def notes
        carried = @runs.flat_map do |label, run|
          Result.of(run).warnings.map { |code, message| [code, "#{label}: #{message}"] }
        end
        changed = differences
        listed = " They differ in: #{Figures.list(changed)}." if changed.any?
        message = "These runs were not measured together, so they are compared as unpaired: " \
          "a change in the machine between them looks like a change in the code.#{listed} " \
          "For a verdict to rely on, make them variants of one run."
        [["unpaired", message], *carried]
      end

      #: () -> Array[String]
      def differences
        heads = @runs.values.map(&:head)
        identity = Run::Identity.new(first.head)
        changed = heads.flat_map { |head| identity.differences(Run::Identity.new(head)) }.uniq
        heads.map(&:machine).uniq.one? ? changed : ["the host", *changed]
      end
    end
  end
end
