# frozen_string_literal: true

module Paceline
  module Fix
    # Reads the app's files for the writers. Each is read once, so all edits are to one text.
    class Checkout
      attr_reader :dir #: String

      # @rbs @sources: Hash[String, Source?]

      #: (String) -> void
      def initialize(dir)
        @dir = File.realpath(dir)
        @sources = {}
      end

      # Nil if there is no such file.
      #
      #: (String) -> Source?
      def find(path) = @sources.fetch(path) { @sources[path] = read(path) }

      #: (String) -> Source
      def fetch(path) = find(path) || raise(Unsafe, "#{path} is no file of the checkout.")

      #: (String) -> Array[String]
      def glob(pattern) = Dir.glob(pattern, base: dir).sort

      private

      #: (String) -> Source?
      def read(path)
        full = File.join(dir, path)
        return unless File.file?(full) && File.readable?(full)
        raise Unsafe, "#{path} is a link to another file." unless File.realpath(full) == full

        Source.new(path, File.binread(full))
      end
    end
  end
end
