# frozen_string_literal: true

module Paceline
  module Audit
    # The probe's checks, as a report names them.
    module Checks
      TITLES = {
        "file_through_ruby" => "Large file sent by Ruby",
        "missing_index" => "Missing index",
        "n_plus_one" => "N+1 query",
        "repeated_query" => "Repeated query",
        "repeated_render" => "Partial rendered again and again",
        "settings" => "Slow production setting",
        "unbatched_load" => "Too many records loaded at once",
        "unbatched_writes" => "Writes committed one by one",
        "unused_columns" => "Unused column or preload"
      }.freeze #: Hash[String, String]

      #: (String) -> String
      def self.title(code) = TITLES.fetch(code) { code.tr("_", " ").capitalize }
    end
  end
end
