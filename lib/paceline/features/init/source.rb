# frozen_string_literal: true

require "zlib"

module Paceline
  module Init
    # A file to import, read piece by piece: plain or gzipped, in UTF-8 or UTF-16.
    # It is read once and never rewound, so a pipe will do.
    class Source
      PIECE = 1 << 16

      # A line that has grown to this length takes no more pieces.
      LINE = 1 << 14

      attr_reader :path #: String

      # @rbs @file: File
      # @rbs @gzip: untyped
      # @rbs @decoder: TextDecoder
      # @rbs @head: String
      # @rbs @damaged: bool

      #: [T] (String) { (Source) -> T } -> T
      def self.open(path)
        source = new(path)
        yield source
      ensure
        source&.close
      end

      #: (String) -> void
      def initialize(path)
        @path = path
        @damaged = false
        @file = File.open(path, "rb")
        @gzip = member
        @decoder = TextDecoder.new
        @head = @decoder.convert(raw.to_s)
        if @head.empty?
          fail! "is #{damaged? ? "a damaged gzip file" : "empty"}. Name a HAR file or a log."
        end
      rescue SystemCallError => error
        raise InputError, "Cannot read #{path}: #{Error.reason(error)}. Name a HAR file or a log."
      end

      #: () -> bool
      def har? = @head.match?(/\A\s*\{\s*("[^"]*"\s*:\s*("[^"]*"|[\w.]+)\s*,\s*)*"log"\s*:\s*\{/n)

      # Whether a gzip file broke off.
      #
      #: () -> bool
      def damaged? = @damaged

      # Yields each line as bytes.
      #
      #: () { (String) -> void } -> void
      def each_line
        rest = "".b
        each_piece do |piece|
          piece.tr!("\r", "\n") if piece.include?("\r")
          piece.each_line do |line|
            whole = line.end_with?("\n")
            next yield(line) if whole && rest.empty?

            rest << line if rest.bytesize < LINE
            yield rest.slice!(0..).to_s if whole
          end
        end
        yield rest unless rest.empty?
      end

      # The whole text.
      #
      #: (limit_mb: Integer) -> String
      def read(limit_mb:)
        bytes = "".b
        each_piece do |piece|
          if (bytes << piece).bytesize > limit_mb << 20
            fail! "is larger than the limit of #{limit_mb} MB. Record less."
          end
        end
        TextDecoder.decode(bytes)
      end

      # Raises an input error about this file. The message goes after the file's path.
      #
      #: (String) -> bot
      def fail!(message) = raise(InputError.new("#{path} #{message}", file: path))

      #: () -> void
      def close = @file.close

      private

      #: () { (String) -> void } -> void
      def each_piece
        yield @head
        while (piece = raw)
          yield @decoder.convert(piece)
          piece.clear
        end
      end

      # Rotated logs are often several gzip files joined end to end.
      #
      #: () -> String?
      def raw
        return if damaged?
        return @file.read(PIECE) unless @gzip

        until (piece = inflate)
          @gzip.unused&.then { |bytes| @file.ungetbyte(bytes) }
          @gzip.finish
          return unless (@gzip = member)
        end
        piece
      rescue Zlib::Error
        @damaged = true
        nil
      end

      # Unlike `read`, this still gives what came before a damaged part.
      #
      #: () -> String?
      def inflate
        @gzip.readpartial(PIECE)
      rescue EOFError
        nil
      end

      #: () -> untyped
      def member
        magic = @file.read(2) or return
        @file.ungetbyte(magic)
        Zlib::GzipReader.new(@file) if magic == "\x1F\x8B".b
      rescue Zlib::Error
        @damaged = true
        nil
      end
    end
  end
end
