# frozen_string_literal: true

module Paceline
  module Sandbox
    # Finds a program that is no gem of the app's.
    module Executable
      # An ordinary user's PATH often lacks these.
      SYSTEM = %w[/usr/local/sbin /usr/sbin].freeze #: Array[String]

      # A relative folder would mean another one in each copy of an app.
      #
      #: (String, ?Array[String]) -> String?
      def self.find(name, folders = Launch.user_env["PATH"].to_s.split(":") + SYSTEM)
        folders.grep(%r{\A/}).map { |folder| File.join(folder, name) }.find { |path| File.file?(path) && File.executable?(path) }
      end
    end
  end
end
