# frozen_string_literal: true

require "zlib"

module Paceline
  module Init
    # A file to import, read piece by piece: plain or gzipped, in UTF-8 or UTF-16.
    # It is read once and never rewound, so a pipe will do.
    class InputFile
      PIECE = 1 << 16
      HAR = /\A\s*\{\s*("[^"]*"\s*:\s*("[^"]*"|[\w.]+)\s*,\s*)*"log"\s*:\s*\{/n

      # The rest of a line is dropped once it has this many bytes.
      LINE = 1 << 14

      attr_reader :path #: String

      # @rbs @file: File
      # @rbs @gzip: Zlib::GzipReader?
      # @rbs @decoder: TextDecoder
      # @rbs @head: String
      # @rbs @damaged: bool

      #: [T] (String) { (InputFile) -> T } -> T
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
        @gzip = next_gzip
        @decoder = TextDecoder.new
        @head = @decoder.convert(next_piece.to_s)
        if @head.empty?
          fail! "is #{damaged? ? "a damaged gzip file" : "empty"}. Name a HAR file or a log."
        end
      rescue SystemCallError => error
        raise InputError.new("Cannot read #{path}: #{Error.reason(error)}.", code: :bad_file,
          file: path, remedy: "Name a HAR file or a log.")
      end

      #: () -> bool
      def har? = @head.match?(HAR)

      # True if a gzip file is corrupt or cut short.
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
      def fail!(message)
        raise InputError.new("#{path} #{message}", code: :bad_file, file: path)
      end

      #: () -> void
      def close = @file.close

      private

      #: () { (String) -> void } -> void
      def each_piece
        yield @head
        while (piece = next_piece)
          yield @decoder.convert(piece)
          piece.clear
        end
      end

      # Rotated logs are often several gzip files joined end to end.
      #
      #: () -> String?
      def next_piece
        return if damaged?
        return @file.read(PIECE) unless @gzip

        while (gzip = @gzip)
          piece = inflate(gzip)
          return piece if piece

          unused = gzip.unused
          @file.ungetbyte(unused) if unused
          gzip.finish
          @gzip = next_gzip
        end
      rescue Zlib::Error
        @damaged = true
        nil
      end

      # Unlike `read`, this still gives what came before a damaged part.
      #
      #: (Zlib::GzipReader) -> String?
      def inflate(gzip)
        gzip.readpartial(PIECE)
      rescue EOFError
        nil
      end

      #: () -> Zlib::GzipReader?
      def next_gzip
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
