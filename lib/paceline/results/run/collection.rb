# frozen_string_literal: true

require "time"

module Paceline
  module Run
    # The runs in a folder, and the names by which a command finds one.
    class Collection
      # @rbs @homes: Array[String]

      # Without `home`, the places where a run goes by default.
      #
      #: (?String?) -> void
      def initialize(home = nil)
        @homes = home ? [home] : [Writer::HOME, *(File.join(Sandbox::Workspace.cache, "runs") unless File.writable?("."))]
      end

      # The newest first.
      #
      #: () -> Array[String]
      def dirs
        found = @homes.flat_map { |home| Dir.glob("*/run.json", base: home).map { |path| File.absolute_path(path, home) } }
        found.sort_by { |path| [started(path), File.mtime(path)] }.reverse.map { |path| File.dirname(path) }
      end

      # By a run's folder, by its name or the start of that, or by `latest`.
      #
      #: (String) -> String
      def find(name)
        name = File.dirname(name) if File.basename(name) == "run.json"
        return File.absolute_path(name) if File.exist?(name) && (name != "latest" || File.exist?("latest/run.json"))
        return latest if name == "latest"

        named = dirs.select { |dir| File.basename(dir).start_with?(name) }
        return named.fetch(0) if named.size == 1

        raise InputError, "#{named.empty? ? "There is no run #{name}" : "`#{name}` fits #{named.size} runs"}. " \
          "Give a run's folder, a name from `paceline runs`, or `latest`."
      end

      private

      #: () -> String
      def latest
        dirs.first or raise InputError, "There is no run in #{File.absolute_path(@homes.fetch(0))} yet. " \
          "Name a run's folder, or go to where you ran Paceline."
      end

      #: (String) -> Time
      def started(path)
        Time.iso8601(Folder.read_json(path).fetch("started_at"))
      rescue
        File.mtime(path)
      end
    end
  end
end
