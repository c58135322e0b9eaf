# frozen_string_literal: true

module Paceline
  module Host
    # Whether Paceline runs in a container.
    module Container
      # Docker and Podman leave these files. Other runtimes set the variable `container`.
      MARKS = %w[/.dockerenv /run/.containerenv].freeze #: Array[String]

      #: () -> bool
      def self.inside? = ENV.key?("container") || MARKS.any? { |path| File.exist?(path) }
    end
  end
end
