# frozen_string_literal: true

module Paceline
  module Knobs
    # The engine or the driver that serves the data: a driver's name, or a server's URL.
    class Database < Knob
      GEMS = {
        "sqlite3" => "sqlite3", "postgresql" => "pg", "mysql2" => "mysql2", "trilogy" => "trilogy"
      }.freeze #: Hash[String, String]

      #: () -> Array[String]
      def self.choices = GEMS.keys

      #: (Sandbox::Launch) -> void
      def apply(launch)
        launch.database = value
        launch.gems << GEMS.fetch(adapter)
      end

      #: (Knob::facts) -> String?
      def mismatch(observed)
        return if observed["database"] == adapter

        "Active Record uses #{observed["database"] || "no database"}. " \
          "Look for a call of establish_connection in the app."
      end

      #: () -> String
      def shown_value = Stores::Config.shown(value)

      private

      #: () -> String
      def adapter = Stores::Config.adapter(value[/\A\w*/].to_s)

      #: (String, String) -> String
      def read(value, base)
        driver = one_of(Stores::Config.adapter(value[/\A[^:]*/].to_s), GEMS.keys)
        return driver unless value.include?(":")
        return value if driver != "sqlite3" && Stores::Config.from_url(value, "", "").database.nil?

        raise InputError.new("every variant runs on a copy of the same data, " \
          "so this knob names a driver or a server, and no database.", code: :bad_value,
          remedy: "Write it like database=sqlite3,postgres://user@localhost:5432, " \
            "and name the data with `database:` in paceline.yml.")
      end
    end
  end
end
