# frozen_string_literal: true

require "fileutils"

module Paceline
  module Sandbox
    # The folders that an experiment has exported commits to. Each commit is exported once.
    class Exports
      # @rbs @dir: String
      # @rbs @count: Integer
      # @rbs @made: Hash[String, String]

      #: (Workspace) -> void
      def initialize(workspace)
        # A box repeats the last four folders of this path. They must be the same in each run.
        @dir = File.join(workspace.dir, "refs/commits")
        @made = {}
        @count = 0
      end

      # Applies the knobs. If they choose a commit, the launch moves into that commit's folder.
      #
      #: (Launch, Array[Knobs::Knob]) -> Launch
      def arrange(launch, knobs)
        in_order = knobs.sort_by.with_index { |knob, index| [knob.stage, index] }
        in_order.each { |knob| knob.apply(launch) }
        commit = launch.commit
        launch.dir = export(launch.dir, commit) if commit
        launch
      end

      # The root folder of the export that a launch runs in.
      #
      #: (Launch) -> String
      def top(launch)
        launch.dir[%r{\A#{Regexp.escape(@dir)}/\d+/repo}] || raise("#{launch.label} is no export")
      end

      #: (Launch) -> void
      def discard(launch)
        @made.delete_if { |_, dir| dir == launch.dir }
        FileUtils.rm_rf(File.dirname(top(launch)))
      end

      private

      #: (String, String) -> String
      def export(dir, commit)
        @made["#{dir} #{commit}"] ||= begin
          target = File.join(@dir, format("%04d", @count += 1), "repo")
          Repository.new(dir).export(commit, target)
        end
      end
    end
  end
end
