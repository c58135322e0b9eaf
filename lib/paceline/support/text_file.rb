# frozen_string_literal: true

module Paceline
  # The one reader of text files.
  module TextFile
    # A file that a person saved, as UTF-8 with "\n" line ends.
    #
    #: (String, limit_mb: Integer) -> String
    def self.read(path, limit_mb:)
      limit = limit_mb << 20
      bytes = File.binread(path, limit + 1) || "".b
      if bytes.size > limit
        raise InputError.new("#{path} is larger than the limit of #{limit_mb} MB.",
          code: :too_large, file: path, remedy: "Use a smaller file.")
      end

      text = TextDecoder.decode(bytes)
      if text.include?("\0")
        raise InputError.new("#{path} is not a text file.", code: :bad_file, file: path,
          remedy: "Save it as plain text in UTF-8.")
      end

      text.encode(universal_newline: true)
    rescue SystemCallError => error
      raise InputError.new("Cannot read #{path}: #{Error.reason(error)}.", code: :bad_file,
        file: path, remedy: "Check the path.")
    end

    # A file that a program wrote, or "" if it cannot be read.
    #
    #: (String) -> String
    def self.peek(path)
      File.read(path, encoding: Encoding::UTF_8).scrub
    rescue SystemCallError
      ""
    end
  end
end
