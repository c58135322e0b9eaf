# frozen_string_literal: true

module Paceline
  module Servers
    # Finds a program that is no gem of the app's.
    class Program
      # An ordinary user's PATH often lacks these.
      SYSTEM = %w[/usr/local/sbin /usr/sbin].freeze #: Array[String]

      #: (String, ?Array[String]) -> String?
      def self.find(name, folders = Sandbox::Launch.user_env["PATH"].to_s.split(":") + SYSTEM)
        folders.map { |folder| File.expand_path(name, folder) }.find { |path| File.file?(path) && File.executable?(path) }
      end
    end
  end
end
