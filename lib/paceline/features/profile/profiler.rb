# frozen_string_literal: true

require "tmpdir"

module Paceline
  module Profile
    # Gives prepared subjects a profiler for the length of a block, so that no other round loads it.
    class Profiler
      attr_reader :options #: Options

      # @rbs @workshop: untyped
      # @rbs @subjects: Array[untyped]
      # @rbs @queries: bool
      # @rbs @paths: Hash[String, Array[String]]

      #: (untyped, Array[untyped], Options, ?queries: bool) -> void
      def initialize(workshop, subjects, options, queries: false)
        @workshop = workshop
        @subjects = subjects
        @options = options.on(subjects.map { |subject| subject.launch.ruby })
        @queries = queries && options.scope == "requests"
        @paths = {}
      end

      # The subjects that the block is given keep their profiles in the run folder `dir`.
      #
      #: (String) { (Array[Experiment::Subject::_Api]) -> void } -> void
      def open(dir)
        before = @subjects.to_h { |subject| [subject, subject.launch.probe.dup] }
        @subjects.each { |subject| equip(subject.launch) }
        yield @subjects.map { |subject| Subject.new(subject, options, dir) }
      ensure
        before&.each { |subject, probe| subject.launch.probe.replace(probe) }
      end

      private

      #: (Sandbox::Launch) -> void
      def equip(launch)
        launch.probe["parts"] = [*launch.probe["parts"], *("queries" if @queries), "profiler"]
        launch.probe["profiler"] = options.to_h.merge(
          "ruby" => launch.ruby.version, "queries" => @queries, "folder" => Dir.mktmpdir("profile", @workshop.workspace.dir),
          "paths" => paths(launch), "program" => (Perf.program if options.native?)
        )
      end

      #: (Sandbox::Launch) -> Array[String]
      def paths(launch)
        return [] if options.native?

        @paths[launch.ruby.path] ||= Supply.new(options.profiler, launch, @workshop.workspace, @workshop.progress).paths
      end
    end
  end
end
