# frozen_string_literal: true

require_relative "../../probe/paceline_probe/sqlite_copy"

module Paceline
  module Sandbox
    # Copies an SQLite database that may be in use, with its write-ahead log.
    module SqliteFile
      #: (String, String) -> void
      def self.copy(source, target)
        return if PacelineProbe::SqliteCopy.call(source, target)

        raise Error, "#{source} kept changing while it was being copied. " \
          "Stop the program that writes to it, and try again."
      rescue Errno::EACCES
        raise InputError, "Cannot read the database #{source}. " \
          "Run Paceline as a user who may, or name another with `database:`."
      end
    end
  end
end
