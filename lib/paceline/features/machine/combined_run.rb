# frozen_string_literal: true

require "fileutils"

module Paceline
  module Machine
    # Combines several runs of `machine` into one, which holds a copy of each and its host's name.
    class CombinedRun
      # @rbs @runs: Array[Run::Folder]

      # Where the combined run in `dir` keeps its copy of a run.
      #
      #: (String, Integer) -> String
      def self.copy_dir(dir, index) = File.join(dir, "hosts", (index + 1).to_s)

      # A run that is given twice counts once.
      #
      #: (Array[Run::Folder]) -> void
      def initialize(runs)
        empty = runs.find { |run| run.rounds.empty? }
        if empty
          raise InputError.new("#{empty.dir} has no finished round.", code: :bad_run,
            file: empty.dir, remedy: "Leave it out.")
        end

        @runs = runs.uniq { |run| run.rounds.map(&:to_h) }
      end

      #: (String) -> Run::Folder
      def write(dir)
        session = Session.new(out: dir)
        session.run do
          @runs.each_with_index { |run, index| copy(run, session.writer.dir, index) }
          session.begin("hosts", @runs.fetch(0).plan.to_h)
          names = @runs.map { |run| name(run) }
          session.writer.amend("hosts" => names, "host" => {}, "hostname" => nil)
        end
        Run::Folder.new(session.writer.dir)
      end

      private

      #: (Run::Folder, String, Integer) -> void
      def copy(run, dir, index)
        target = CombinedRun.copy_dir(dir, index)
        FileUtils.mkdir_p(target)
        FileUtils.cp_r(%w[run.json rounds].map { |name| File.join(run.dir, name) }, target)
      end

      # A run without a name gets its folder's name, or the whole path if that name is taken.
      #
      #: (Run::Folder) -> String
      def name(run)
        return run.variants.fetch(0) unless run.variants == [BenchmarkPlan::UNNAMED]

        short = File.basename(run.dir)
        taken = (@runs - [run]).any? do |other|
          File.basename(other.dir) == short || other.variants == [short]
        end
        taken ? run.dir : short
      end
    end
  end
end
