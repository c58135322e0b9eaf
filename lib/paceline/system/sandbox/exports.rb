# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # The commits that an experiment has exported, each of them once.
    class Exports
      # @rbs @dir: String
      # @rbs @count: Integer
      # @rbs @made: Hash[String, String]

      #: (Workspace) -> void
      def initialize(workspace)
        @dir = File.join(workspace.dir, "refs")
        @made = {}
        @count = 0
      end

      # Sets the knobs, and moves the launch into the export of its commit, if it has one.
      #
      #: (Launch, Array[Knobs::Knob]) -> Launch
      def arrange(launch, knobs)
        knobs.sort_by.with_index { |knob, index| [knob.stage, index] }.each { |knob| knob.apply(launch) }
        launch.commit&.then { |commit| launch.dir = export(launch.dir, commit) }
        launch
      end

      # The whole repository, in the export that a launch runs in.
      #
      #: (Launch) -> String
      def top(launch) = launch.dir[%r{\A#{Regexp.escape(@dir)}/\d+/repo}] || raise("#{launch.label} is no export")

      #: (Launch) -> void
      def discard(launch)
        @made.delete_if { |_, dir| dir == launch.dir }
        FileUtils.rm_rf(File.dirname(top(launch)))
      end

      private

      #: (String, String) -> String
      def export(dir, commit)
        @made["#{dir} #{commit}"] ||= Repository.new(dir).export(commit, File.join(@dir, format("%04d", @count += 1), "repo"))
      end
    end
  end
end
