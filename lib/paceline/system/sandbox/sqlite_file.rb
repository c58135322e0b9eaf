# frozen_string_literal: true

require_relative "../../probe/paceline_probe/sqlite_copy"

module Paceline
  module Sandbox
    # Copies an SQLite database that may be in use, with its write-ahead log.
    module SqliteFile
      #: (String, String) -> void
      def self.copy(source, target)
        return if PacelineProbe::SqliteCopy.call(source, target)

        raise Error.new("#{source} kept changing while it was being copied.",
          code: :database_failed, file: source,
          remedy: "Stop the program that writes to it, and try again.")
      rescue Errno::EACCES
        raise InputError.new("Cannot read the database #{source}.", code: :bad_file, file: source,
          remedy: "Run Paceline as a user who may, or name another with `database:`.")
      end
    end
  end
end
