# frozen_string_literal: true

module Paceline
  # Finds the secrets in Ruby code.
  module RubySource
    STRING = /"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'/

    # A key outside any string, as in a comment.
    TOKEN = /(?=[a-z]*\d)[a-z\d]{20,}/i

    # In a string, a key may have parts, as in `sk_live_...`.
    KEY = /(?=[a-z_-]*\d)[\w-]{20,}/i

    # Such a string holds no value itself.
    NO_VALUE = /\A(\{\{[^{}]*\}\})?\z/

    # Replaces each secret by what the block returns for it. All strings are secret on a line
    # that names a secret, and on the next line, where a long value may be.
    #
    #: (String) { (String) -> String } -> String
    def self.mask(code, &replace)
      lines = code.lines
      masked = lines.map.with_index do |line, index|
        near_secret = lines.first(index + 1).last(2).any? { |text| Secrets.name?(text) }
        line.gsub(STRING) do |string|
          text = string[1..-2].to_s
          secret = !text.match?(NO_VALUE) && (near_secret || text.match?(KEY))
          secret ? "#{string[0]}#{yield text}#{string[0]}" : string
        end
      end
      masked.join.gsub(TOKEN, &replace)
    end
  end
end
