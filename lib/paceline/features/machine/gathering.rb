# frozen_string_literal: true

require "fileutils"

module Paceline
  module Machine
    # Makes one run of several runs of `machine`. It holds a copy of each, and the
    # name of the host that it counts for.
    class Gathering
      # @rbs @runs: Array[Run::Folder]

      # A run that is given twice counts once.
      #
      #: (Array[Run::Folder]) -> void
      def initialize(runs)
        empty = runs.find { |run| run.rounds.empty? }
        raise InputError, "#{empty.dir} has no finished round. Leave it out." if empty

        @runs = runs.uniq { |run| run.rounds.map(&:to_h) }
      end

      #: (String) -> Run::Folder
      def write(dir)
        session = Session.new(out: dir)
        session.run do
          @runs.each.with_index(1) { |run, number| copy(run, session.writer.dir, number) }
          session.begin("hosts", @runs.fetch(0).plan.to_h)
          names = @runs.map { |run| name(run) }
          session.writer.amend("hosts" => names, "host" => {}, "hostname" => nil)
        end
        Run::Folder.new(session.writer.dir)
      end

      private

      #: (Run::Folder, String, Integer) -> void
      def copy(run, dir, number)
        target = File.join(dir, "hosts", number.to_s)
        FileUtils.mkdir_p(target)
        FileUtils.cp_r(%w[run.json rounds].map { |name| File.join(run.dir, name) }, target)
      end

      # A run without a name stands alone, under that of its folder.
      #
      #: (Run::Folder) -> String
      def name(run)
        return run.variants.fetch(0) unless run.variants == [Agenda::UNNAMED]

        short = File.basename(run.dir)
        ((@runs - [run]).any? { |other| File.basename(other.dir) == short || other.variants == [short] }) ? run.dir : short
      end
    end
  end
end
