# frozen_string_literal: true

require "cgi/escape"
require "set"
require "uri"

module Paceline
  # Keeps passwords, cookies and keys out of run folders and messages. It masks
  # the values that it was told of, and any value that follows a telling name.
  class Secrets
    MASK = "[secret]"
    NAME = /
      passw|passphrase|pwd|secret|token|credential|cookie|authorization|signature|salt|api.?key|
      (?:\b|_)(?:key|pass|pw|pin|otp|dsn)(?:\b|_)
    /ix
    ASSIGNMENT = /([\w.%\[\]-]{1,80})(\\?["']?(?:\s?=>\s?|=|:\s?)\\?["']?)((?<=")(?:[^"\\\n]|\\[^"\n])+|(?<=')[^'\n]+|[^\s"'&,;\\}]+)/
    HEADER = /((?:cookie|authorization)\\?["']?\s?(?:=>|:|=)\s?).+/i
    URL_PASSWORD = %r{(://[^\s:/@]*:)[^\s@/]+(?=@)}

    # Masking a shorter value wherever it stands would shred ordinary text.
    SHORTEST = 4

    # @rbs @values: Set[String]

    #: (String) -> bool
    def self.name?(name) = NAME.match?(name)

    #: (?Hash[String, String]) -> void
    def initialize(environment = ENV.to_h)
      @values = Set.new
      environment.each { |name, value| add(value) if Secrets.name?(name) && value.size >= 8 && !value.start_with?("/") }
    end

    #: (String) -> void
    def add(value)
      return if value.size < SHORTEST || @values.include?(value)

      in_query = CGI.escape(value)
      in_path = in_query.gsub("+", "%20")
      @values.merge([value, CGI.escapeHTML(value), value.inspect[1..-2].to_s])
      @values.merge([URI.encode_www_form_component(value), in_query, in_path, in_path.gsub("%2F", "/")])
    end

    #: (String) -> String
    def scrub(text)
      text = text.dup.force_encoding(Encoding::UTF_8).scrub
      @values.to_a.select(&:valid_encoding?).sort_by { |value| -value.size }.each { |value| text.gsub!(value, MASK) }
      text.gsub(HEADER, "\\1#{MASK}").gsub(URL_PASSWORD, "\\1#{MASK}").gsub(ASSIGNMENT) { |whole| mask(whole) }
    end

    private

    # `Token::Invalid` and `CookieOverflow: too big` name errors, and stay readable.
    #
    #: (String) -> String
    def mask(assignment)
      name, sign, value = assignment.match(ASSIGNMENT)&.captures&.map(&:to_s)
      return assignment unless name && sign && value
      return assignment if value.start_with?(":", "[FILTERED]", "{{")
      return assignment if sign == ": " && name.match?(/\A[A-Z][a-z]+([A-Z][a-z]+)+\z/)

      "#{name}#{sign}#{Secrets.name?(name) ? MASK : value.gsub(ASSIGNMENT) { |inner| mask(inner) }}"
    end
  end
end
