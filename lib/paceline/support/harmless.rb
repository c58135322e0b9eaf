# frozen_string_literal: true

module Paceline
  # Decides which text is clearly not a secret: numbers, short words and combinations of them.
  # Everything else is masked, so an unknown kind of key is masked too.
  module Harmless
    NUMBER = /\d{1,14}/
    WORD = /
      [a-z]{1,16} | [A-Z]{1,12} | (?:[A-Z][a-z]{2,15})+[A-Z]{0,4} |
      [a-z]{2,12}(?:[A-Z][a-z]{2,12})+
    /x

    # As in 64mb, v2, x86, oauth2 and sha256.
    TERM = /
      \d{1,10}[a-z]{1,3} | [a-z]{1,2}\d{1,3} | [a-z]{1,5}\d | \d+[xe]\d+ | \d\d?T\d\d |
      (?:sha|base|u?int|float|arm|amd|aarch|ruby|python|sqlite|postgres)\d{1,3}(?:sum)? |
      md5sum | utf8mb4 | i18n
    /xi
    PIECE = /\A(?:#{NUMBER}|#{WORD}|#{TERM})\z/
    LONG_WORD = /\A[[:upper:]]?[[:lower:]]{1,20}\z/
    NUMBERED = /\A(?:[[:alpha:]][[:lower:]]{0,15}\d{1,3}|[[:alnum:]]{1,6})\z/
    FOREIGN = /\A[[:alpha:]]{1,16}\z/
    TELLING = /secret|passw|pass\d/i

    # Variables that set how Ruby, an allocator or the system works.
    TUNING = /\A(?:
      RUBY_(?:GC|HEAP|FREE|YJIT|ZJIT|THREAD|FIBER|MN|MAX|IO)_\w+ | RUBYOPT | RUBYLIB |
      (?:JE_|MI|TC)?MALLOC_\w+ | GLIBC_TUNABLES | LD_PRELOAD | LD_LIBRARY_PATH | DYLD_\w+ |
      PATH | LANG | LC_\w+ | TZ
    )\z/x

    # A path that starts with a folder or ends in a file extension.
    FILE = %r{
      \A(?:~|\.\.?|\$\w+|\$\{\w+\}|/[a-zA-Z][a-z]{1,11})/[\w./@+*-]*\z |
      \A[\w./+*-]+\.[a-z][a-z0-9]{0,6}\z
    }x
    LONGEST_VALUE = 40

    class << self
      # The value of a variable or of a parameter.
      #
      #: (String) -> bool
      def value?(text)
        return false if text.size > LONGEST_VALUE || text.count("0-9") > 14 || text.match?(TELLING)

        without_times_and_ports = text.gsub(/(?<=\d):(?=\d)|:(?=\d{1,5}(?:,|\z))/, "-")
        without_times_and_ports.match?(%r{\A[\p{L}\p{M}\d _.,/+*%-]*\z}) && words?(text)
      end

      # A part of a URL's path. A slug may be long, and may hold a short id.
      #
      #: (String) -> bool
      def segment?(text)
        odd = pieces(text).reject { |piece| piece?(piece) || piece.match?(LONG_WORD) }
        odd.size <= 1 && odd.all?(NUMBERED)
      end

      # True if it is all numbers and short words, with any signs between them.
      #
      #: (String) -> bool
      def words?(text) = pieces(text).all? { |piece| piece?(piece) }

      # The disk is not consulted, so that every machine gives the same answer.
      #
      #: (String) -> bool
      def file?(text) = text.match?(FILE)

      #: (String) -> bool
      def tuning?(variable) = variable.match?(TUNING)

      private

      #: (String) -> Array[String]
      def pieces(text) = text.gsub(/\p{M}/, "").split(/[^[:alnum:]]+/).reject(&:empty?)

      #: (String) -> bool
      def piece?(piece) = piece.size <= 40 && piece.match?(piece.ascii_only? ? PIECE : FOREIGN)
    end
  end
end
