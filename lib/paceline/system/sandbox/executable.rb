# frozen_string_literal: true

module Paceline
  module Sandbox
    # Finds a program on the user's PATH.
    module Executable
      # An ordinary user's PATH often lacks these.
      SYSTEM = %w[/usr/local/sbin /usr/sbin].freeze #: Array[String]

      # Relative folders are skipped: they would be another folder in each copy of an app.
      #
      #: (String, ?Array[String]) -> String?
      def self.find(name, folders = Launch.user_env["PATH"].to_s.split(":") + SYSTEM)
        first(folders.grep(%r{\A/}).map { |folder| File.join(folder, name) })
      end

      # The first of these paths that is a program.
      #
      #: (Array[String]) -> String?
      def self.first(paths) = paths.find { |path| File.file?(path) && File.executable?(path) }
    end
  end
end
