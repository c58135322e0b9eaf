# frozen_string_literal: true

require "open3"

module Paceline
  module Stores
    # Finds PostgreSQL's programs. A machine may have several major versions of them.
    class PostgresqlPrograms
      # Where Debian, Red Hat and Homebrew put them. These are often not on the PATH.
      FOLDERS = %w[
        /usr/lib/postgresql/*/bin /usr/pgsql-*/bin
        /{opt/homebrew,usr/local}/opt/{postgresql@*,libpq}/bin
      ].freeze #: Array[String]

      # @rbs @env: Hash[String, String]
      # @rbs @usual: Array[String]

      #: (Hash[String, String], ?Array[String]) -> void
      def initialize(env, usual = Dir.glob(FOLDERS))
        @env = env
        @usual = usual
      end

      # The folders of the PATH, and then the usual ones.
      #
      #: () -> Array[String]
      def folders = @env["PATH"].to_s.split(":") + @usual

      # The folder of the server programs of exactly this major version.
      #
      #: (Integer) -> String?
      def server_folder(version)
        found = installed("postgres", folders + linked_folders)
        path = found.find { |candidate| version_of(candidate) == version }
        File.dirname(File.realpath(path)) if path
      end

      # The folder of the best pg_dump for a server of this version. An older pg_dump
      # refuses to read the server. A newer one may write SQL that the server does not know.
      #
      #: (Integer) -> String?
      def dump_folder(version)
        versions = installed("pg_dump", folders).to_h { |path| [path, version_of(path)] }
        path, _ = versions.select { |_, found| found >= version }.min_by { |_, found| found }
        File.dirname(path) if path
      end

      private

      #: (String, Array[String]) -> Array[String]
      def installed(name, places)
        paths = places.filter_map { |folder| Sandbox::Executable.find(name, [folder]) }
        paths.uniq { |path| File.realpath(path) }
      end

      # The PATH may have links to the client programs only.
      #
      #: () -> Array[String]
      def linked_folders
        installed("pg_dump", folders).map { |path| File.dirname(File.realpath(path)) }
      end

      # Zero for a program that does not run.
      #
      #: (String) -> Integer
      def version_of(path)
        printed, _, _ = Open3.capture3(@env, path, "--version", chdir: "/", unsetenv_others: true)
        printed[/\) (\d+)/, 1].to_i
      rescue SystemCallError
        0
      end
    end
  end
end
