# frozen_string_literal: true

module Paceline
  module Host
    # Reads /proc and /sys, of this machine or of a saved tree. What cannot be read is nil.
    class System
      # @rbs @root: String

      #: (?String) -> void
      def initialize(root = "/")
        @root = root
      end

      #: () -> bool
      def live? = @root == "/"

      #: (String) -> String?
      def read(path) = TextFile.peek(File.join(@root, path)).strip.then { |text| text unless text.empty? }

      # The first group of a pattern in a file.
      #
      #: (String, Regexp) -> String?
      def find(path, pattern) = read(path)&.[](pattern, 1)

      # The texts of the files that match, by their paths.
      #
      #: (String) -> Hash[String, String]
      def all(pattern) = Dir.glob(pattern, base: @root).sort.to_h { |path| [path, read(path)] }.compact

      # Whether a file that holds 0 or 1 holds 1.
      #
      #: (String) -> bool?
      def switch(path) = {"0" => false, "1" => true}[read(path).to_s]

      #: (String) -> String?
      def sysctl(name) = find("proc/sys/#{name.tr(".", "/")}", /\A(\d+(?:\s+\d+)*)\z/)&.split&.join(" ")

      #: (String) -> Integer?
      def megabytes(name) = find("proc/meminfo", /^#{name}:\s*(\d+)/)&.then { |kilobytes| kilobytes.to_i / 1024 }
    end
  end
end
