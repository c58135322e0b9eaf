# frozen_string_literal: true

require "fileutils"

module Paceline
  module Report
    # Makes one run of several that did not run together. Each of their variants is a
    # variant here, and rounds of the same number share a folder, but are no twins.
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

      # By the name that each goes by. The first variant of the first is the baseline.
      #
      #: (Hash[String, Run::Folder]) -> void
      def initialize(runs)
        @runs = runs
        @sides = runs.flat_map do |label, run|
          run.variants.map { |own| Side.new((run.variants.size > 1) ? "#{label}: #{own}" : label, run, own) }
        end
        @endpoints = runs.values.flat_map(&:endpoints).uniq
        runs.each { |label, run| check(label, run) }
      end

      #: (String) -> Run::Folder
      def write(dir)
        writer = Run::Writer.new(dir, Secrets.new({}))
        @runs.values.map { |run| run.rounds.size }.max.to_i.times { |place| write_round(place, writer) }
        writer.amend(head)
        Run::Folder.new(writer.dir)
      ensure
        writer&.close
      end

      private

      #: () -> Run::Folder
      def first = @runs.values.fetch(0)

      #: (String, Run::Folder) -> void
      def check(label, run)
        raise InputError, "#{label} has no finished round. Leave it out, or `paceline resume` it." if run.rounds.empty?

        primary = Metric.fetch(first.settings.fetch("metric"))
        return if run.unit == first.unit && run.metrics.include?(primary)

        raise InputError, "#{label} did not measure what #{@runs.keys.first} did: the #{primary.label} of a #{first.unit}. " \
          "Report it alone."
      end

      #: (Integer, Run::Writer) -> void
      def write_round(place, writer)
        folder = writer.round(place + 1)
        no_twins = {} #: Hash[String, untyped]
        variants = @sides.each_with_index.filter_map do |side, index|
          round = side.run.rounds[place] or next
          part = round.of(side.own).first or next
          source = File.join(round.dir, "#{part.record["file"] || round.measurements.index(part).to_i + 1}.requests")
          copy(source, File.join(writer.round_dir(place + 1), "#{index + 1}.requests"), side.run.endpoints)
          part.record.merge("name" => side.name, "file" => index + 1, "group" => 0, "twins" => no_twins)
        end
        seconds = @runs.values.filter_map { |run| run.rounds[place] }.sum { |round| round.record.fetch("seconds") }
        folder.finish("index" => place + 1, "kind" => "timed", "seconds" => seconds, "slices" => 0, "variants" => variants)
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

      #: () -> Hash[String, untyped]
      def head
        command = Result::KINDS.key?(first.head["command"]) ? "report" : first.head["command"]
        failed = @sides.to_h { |side| [side.name, side.run.head.dig("ending", "failed", side.own)] }.compact
        first.head.slice("format", "paceline", "started_at", "host").merge(
          "command" => command, "plan" => plan, "paired" => false, "notes" => notes,
          "ending" => {"status" => "done", "failed" => failed}
        )
      end

      # Whether a rate was sustained is a question for each run, whose warnings come along.
      #
      #: () -> Hash[String, untyped]
      def plan
        variants = @sides.map do |side|
          side.run.head.dig("plan", "variants", side.run.variants.index(side.own)).merge("name" => side.name)
        end
        {"settings" => {"users" => 1}.merge(first.settings.except("rate")), "unit" => first.unit, "variants" => variants,
         "metrics" => @runs.values.map(&:metrics).reduce(:&).to_a.map(&:name), "scenario" => {"endpoints" => @endpoints}}
      end

      #: () -> Array[Array[String]]
      def notes
        carried = @runs.flat_map do |label, run|
          Result.of(run).warnings.map { |code, message| [code, "#{label}: #{message}"] }
        end
        changed = @runs.values.flat_map { |run| Run::Identity.new(first.head).differences(Run::Identity.new(run.head)) }.uniq
        changed.unshift("the host") if @runs.values.map(&:machine).uniq.size > 1
        differences = " They differ in: #{Figures.list(changed)}." if changed.any?
        [["unpaired", "These runs were not measured together, so they are compared as unpaired: " \
          "a change in the machine between them looks like a change in the code.#{differences} " \
          "For a verdict to rely on, make them variants of one run."], *carried]
      end
    end
  end
end
