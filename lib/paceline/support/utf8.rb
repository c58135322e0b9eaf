# frozen_string_literal: true

module Paceline
  # Labels bytes from a socket, a pipe or a log as UTF-8. For a file that a person saved, use
  # TextFile.
  module Utf8
    # The same bytes, even if they are not valid UTF-8.
    #
    #: (String) -> String
    def self.from(bytes) = bytes.dup.force_encoding(Encoding::UTF_8)

    # Valid text: each invalid byte becomes U+FFFD.
    #
    #: (String) -> String
    def self.scrub(bytes) = from(bytes).scrub!
  end
end
