# frozen_string_literal: true

require "stringio"

module Paceline
  # Turns the bytes of a user's file into UTF-8. Ruby reads the byte order mark, and Active
  # Support reads Windows-1252. A statistical detector such as rchardet is no use here: it takes
  # short UTF-8 files for other encodings.
  class TextDecoder
    # @rbs @started: bool
    # @rbs @converter: Encoding::Converter?

    # The text of a whole file.
    #
    #: (String) -> String
    def self.decode(bytes)
      # Loaded late, so that an app's tests can load Paceline before they load Rails.
      require "active_support/multibyte/unicode"

      ::ActiveSupport::Multibyte::Unicode.tidy_bytes(Utf8.from(new.convert(bytes)))
    end

    #: () -> void
    def initialize
      @started = false
    end

    # The next piece of a file that is too large to read at once, as bytes. A piece may end inside
    # a character, so only UTF-16 and UTF-32 are converted.
    #
    #: (String) -> String
    def convert(piece)
      piece = skip_mark(piece) unless @started
      @converter&.convert(piece)&.b || piece
    end

    private

    #: (String) -> String
    def skip_mark(piece)
      @started = true
      io = StringIO.new(piece)
      encoding = io.set_encoding_by_bom
      if encoding && encoding != Encoding::UTF_8
        @converter = Encoding::Converter.new(encoding, "UTF-8", invalid: :replace, undef: :replace)
      end
      piece.byteslice(io.pos..).to_s
    end
  end
end
