# frozen_string_literal: true

require "time"

module Paceline
  module Run
    # The runs in a folder, and the names by which a command finds one.
    class Collection
      # @rbs @homes: Array[String]

      # Without `home`, it looks where runs go by default.
      #
      #: (?String?) -> void
      def initialize(home = nil)
        @homes = [home || Writer::HOME]
        @homes << File.join(Sandbox::Workspace.cache, "runs") unless home || File.writable?(".")
      end

      # The runs' folders, newest first.
      #
      #: () -> Array[String]
      def dirs
        paths = @homes.flat_map do |home|
          Dir.glob("*/run.json", base: home).map { |path| File.absolute_path(path, home) }
        end
        oldest_first = paths.sort_by { |path| [started(path), File.mtime(path)] }
        oldest_first.reverse.map { |path| File.dirname(path) }
      end

      # Finds a run by its folder, by its name or the start of its name, or by `latest`.
      #
      #: (String) -> String
      def find(name)
        name = File.dirname(name) if File.basename(name) == "run.json"
        return latest if name == "latest" && !File.exist?("latest/run.json")
        return File.absolute_path(name) if File.exist?(name)

        named = dirs.select { |dir| File.basename(dir).start_with?(name) }
        return named.fetch(0) if named.size == 1

        problem = named.empty? ? "There is no run #{name}" : "`#{name}` fits #{named.size} runs"
        raise InputError.new("#{problem}.", code: :not_found,
          remedy: "Give a run's folder, a name from `paceline runs`, or `latest`.")
      end

      private

      #: () -> String
      def latest
        newest = dirs.first
        return newest if newest

        raise InputError.new("There is no run in #{File.absolute_path(@homes.fetch(0))} yet.",
          code: :not_found, remedy: "Name a run's folder, or go to where you ran Paceline.")
      end

      #: (String) -> Time
      def started(path)
        Time.iso8601(Head.new(Record.read_json(path)).started_at.to_s)
      rescue
        File.mtime(path)
      end
    end
  end
end
