# frozen_string_literal: true

require "tmpdir"

module Paceline
  module Profile
    # Chooses and installs the profiler for some subjects, and makes a sampler for each.
    class Profiler
      attr_reader :options #: Options

      # @rbs @workshop: Subjects::Workshop
      # @rbs @queries: bool
      # @rbs @paths: Hash[String, Array[String]]

      #: (Subjects::Workshop, Array[Experiment::Subject], Options, ?queries: bool) -> void
      def initialize(workshop, subjects, options, queries: false)
        @workshop = workshop
        @options = options.on(subjects.map { |subject| subject.launch.ruby })
        @queries = queries && options.scope == "requests"
        @paths = {}
      end

      # The sampler keeps its profiles in the run folder `dir`.
      #
      #: (Experiment::Subject, String) -> Sampler
      def sampler(subject, dir) = Sampler.new(subject, options, settings(subject.launch), dir)

      private

      #: (Sandbox::Launch) -> Sandbox::Channel::message
      def settings(launch)
        options.to_h.merge(
          "ruby" => launch.ruby.version, "queries" => @queries,
          "folder" => Dir.mktmpdir("profile", @workshop.workspace.dir),
          "paths" => paths(launch), "program" => (Perf.program if options.native?)
        )
      end

      #: (Sandbox::Launch) -> Array[String]
      def paths(launch)
        return [] if options.native?

        @paths[launch.ruby.path] ||= ProfilerGem.new(
          options.profiler, launch.ruby, @workshop.workspace, @workshop.progress
        ).paths
      end
    end
  end
end
