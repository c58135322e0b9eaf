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

        @runs = runs.uniq { |run| run.rounds.map(&:record) }
      end

      #: (String) -> Run::Folder
      def write(dir)
        writer = Run::Writer.new(dir, Secrets.new({}))
        @runs.each.with_index(1) do |run, number|
          FileUtils.mkdir_p(copy = File.join(writer.dir, "hosts", number.to_s))
          FileUtils.cp_r(%w[run.json rounds].map { |name| File.join(run.dir, name) }, copy)
        end
        writer.begin("hosts", @runs.fetch(0).head.fetch("plan"))
        writer.amend("hosts" => @runs.map { |run| name(run) }, "host" => {}, "hostname" => nil, "ending" => {"status" => "done"})
        Run::Folder.new(writer.dir)
      ensure
        writer&.close
      end

      private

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
