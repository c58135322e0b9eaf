# frozen_string_literal: true

module Paceline
  # Reads a file that a person saved, in whatever way their editor saved it.
  module TextFile
    MARKS = {"\xEF\xBB\xBF".b => "UTF-8", "\xFF\xFE".b => "UTF-16LE", "\xFE\xFF".b => "UTF-16BE"}.freeze #: Hash[String, String]

    # The text as UTF-8 with plain line ends.
    #
    #: (String, limit_mb: Integer) -> String
    def self.read(path, limit_mb:)
      bytes = File.binread(path, (limit_mb << 20) + 1) || "".b
      raise InputError, "#{path} is larger than the limit of #{limit_mb} MB. Use a smaller file." if bytes.size > limit_mb << 20

      text = decode(bytes)
      raise InputError, "#{path} is not a text file. Save it as plain text in UTF-8." if text.include?("\0")

      text.gsub(/\r\n?/, "\n")
    rescue SystemCallError => error
      raise InputError, "Cannot read #{path}: #{Error.reason(error)}. Check the path."
    end

    # The text of a file that need not be there, such as one in /proc.
    #
    #: (String) -> String
    def self.peek(path)
      File.read(path).scrub
    rescue SystemCallError
      ""
    end

    #: (String) -> String
    def self.decode(bytes)
      mark, encoding = MARKS.find { |prefix, _| bytes.start_with?(prefix) }
      encoding ||= bytes.dup.force_encoding("UTF-8").valid_encoding? ? "UTF-8" : "Windows-1252"
      bytes.delete_prefix(mark.to_s).force_encoding(encoding).encode("UTF-8", invalid: :replace, undef: :replace)
    end
    private_class_method :decode
  end
end
