# frozen_string_literal: true

require "cgi/escape"
require "uri"

module Paceline
  # Keeps passwords, cookies and keys out of run folders and messages. `path`, `variable` and
  # `command` are for what the user typed: they keep only what is clearly harmless, and remember
  # the rest as secrets. `scrub` is for text that others wrote, such as a log.
  class Secrets
    MASK = "[secret]"
    MASKED = /\A\[secret(-\d+)?\]\W*\z/
    NAME = /
      passw|passphrase|pwd|secret|token|credential|cookie|authorization|signature|salt|
      api.?key|session.?id|
      (?:\b|_)(?:key|pass|pw|pin|otp|dsn|jwt|sig|hmac)(?:\b|_)|(?:\b|_)(?:auth|sid)\z
    /ix

    # A name, a sign and a value, as in `a=b`, `a: b` or `"a"=>"b"`.
    ASSIGNMENT = /
      (?<![\w.%\[\]-])([\w.%\[\]-]++)
      (\\?["']?(?:\s?=>\s?|=|:\s?)\\?["']?)
      ((?<=")(?:[^"\\\n]|\\[^"\n])+|(?<=')[^'\n]+|[^\s"'&,;\\}]+)
    /x
    HEADER = /((?:cookie|authorization)\\?["']?\s?(?:=>|:|=)\s?).+/i
    PUBLIC_HEADERS = /\A(
      accept|accept-\w+|cache-control|connection|content-type|host|user-agent|x-forwarded-proto
    )\z/ix
    URL_PASSWORD = %r{
      (://[^\s:/\[]{0,200}:)(?!\d+[/?\#])
      (?:(?:(?!://)[^\s"'?]){1,200}|(?:(?!://)[^\s"']){1,200})(?=@)
    }x

    # The target of a request or a link in a log, without the full stop of a sentence.
    TARGET = %r{
      (?:(?<=GET\x20|PUT\x20|POST\x20|HEAD\x20|PATCH\x20|DELETE\x20)"?/|\bhttps?://)
      [^\s"'<>`]*[^\s"'<>`.,:;)]
    }x

    # A long mix of digits and letters of both cases, such as an API key.
    RANDOM = /
      (?<![[:alnum:]])(?=[a-zA-Z\d]*?\d[a-zA-Z]+\d)(?=[a-z\d]*+[A-Z])(?=[A-Z\d]*+[a-z])
      [a-zA-Z\d]{20,}
    /x

    # Shorter values are not masked in other text, as they would match ordinary words.
    SHORTEST = 4

    # A word up to this size may also be part of a route.
    COMMON = 8

    # A value of this size or more never appears by chance.
    UNIQUE = 16

    # The typed values that were masked, in order.
    attr_reader :hidden #: Array[String]

    # @rbs @filters: Array[Regexp]
    # @rbs @patterns: Hash[String, Regexp?]
    # @rbs @commands: Hash[String, String]
    # @rbs @typed: Masking
    # @rbs @written: Masking

    #: (String) -> bool
    def self.name?(name) = NAME.match?(name)

    # `filters` are the app's own filter_parameters.
    #
    #: (?Hash[String, String], ?Array[Regexp]) -> void
    def initialize(environment = ENV.to_h, filters = [])
      @filters = filters
      @patterns = {}
      @commands = {}
      @hidden = []
      @typed = Masking.new(self) { |value| hide(value) }
      @written = Masking.new(self) { MASK }
      environment.each do |name, value|
        add(value) if Secrets.name?(name) && value.size >= 8 && !value.start_with?("/")
      end
    end

    # True if a parameter's name marks it as secret. Rails filters `card[code]` as `card.code`.
    #
    #: (String) -> bool
    def parameter?(name)
      return true if Secrets.name?(name)

      dotted = name.tr("[", ".").delete("]")
      @filters.any? { |filter| filter.match?(dotted) || dotted.split(".").any?(filter) }
    end

    #: (String) -> void
    def add(value)
      value = Utf8.scrub(value)
      return if value.size < SHORTEST || @patterns.key?(value)

      in_query = CGI.escape(value)
      in_path = in_query.gsub("+", "%20")
      forms = [value, CGI.escapeHTML(value), value.inspect[1..-2].to_s,
        URI.encode_www_form_component(value), in_query, in_path, in_path.gsub("%2F", "/")]
      forms.each { |form| @patterns[form] ||= nil }
    end

    # A path with its query, or a whole URL.
    #
    #: (String) -> String
    def path(text) = setting(@typed.url(Utf8.scrub(text)))

    #: (String, String) -> String
    def variable(name, value) = @typed.variable(name, Utf8.scrub(value))

    # A header's value is never stored.
    #
    #: (String, String) -> String
    def header(name, value)
      return value if name.match?(PUBLIC_HEADERS) || value.empty?

      [value, *value.split(/[ ;=]/).select { |part| part.size >= 8 }].each { |part| add(part) }
      MASK
    end

    #: (String) -> String
    def command(text)
      typed = Utf8.scrub(text)
      shown = setting(@typed.command(typed))
      @commands[typed] = shown unless shown == typed
      shown
    end

    # Ruby code that the user typed.
    #
    #: (String) -> String
    def code(text) = setting(RubySource.mask(Utf8.scrub(text)) { |value| hide(value) })

    #: (String) -> String
    def scrub(text)
      text = Utf8.scrub(text)
      @commands.each { |typed, shown| text = text.gsub(typed) { shown } }
      text = by_name(known(text).gsub(HEADER, "\\1#{MASK}"))
      text.gsub(TARGET) { |target| @written.url(target) }.gsub(RANDOM, MASK)
    end

    # Masks known secrets, and values that follow a secret-looking name.
    #
    #: (String) -> String
    def setting(text) = by_name(known(Utf8.scrub(text)))

    private

    # An app logs a value without its escapes, so those forms are secrets too.
    #
    #: (String) -> String
    def hide(value)
      hidden << value
      forms = [value, CGI.unescape(value, "UTF-8"), value.gsub(/\\(.)/, "\\1")]
      forms.each { |form| add(form) }
      MASK
    end

    #: (String) -> String
    def known(text)
      found = @patterns.keys.select { |value| text.include?(value) }
      found = found.sort_by { |value| -value.size }
      found.reduce(text) { |rest, value| rest.gsub(@patterns[value] ||= pattern(value), MASK) }
    end

    # A short secret is masked only as a whole word. A mask inside `/hottest` or in place of
    # `/admin` would reveal that the password is `test` or `admin`.
    #
    #: (String) -> Regexp
    def pattern(value)
      text = Regexp.escape(value)
      return /#{text}/ if value.size >= UNIQUE

      if value.size <= COMMON && value.match?(/\A(?:[[:alpha:]]+|\d+)\z/)
        %r{(?<![[:alnum:]_/\[-]|[[:alnum:]]\.)#{text}(?![[:alnum:]_]|[-./][[:alnum:]]|://)}
      else
        /(?:(?<![[:alnum:]])|(?<=%\h\h|\\[nrt]|\s-[[:alpha:]]))#{text}(?![[:alnum:]])/
      end
    end

    #: (String) -> String
    def by_name(text)
      text.gsub(URL_PASSWORD, "\\1#{MASK}").gsub(ASSIGNMENT) { |whole| mask(whole) }
    end

    # `Token::Invalid` and `CookieOverflow: too big` name errors, and stay readable.
    #
    #: (String, ?Integer) -> String
    def mask(assignment, depth = 0)
      name, sign, value = assignment.match(ASSIGNMENT)&.captures&.map(&:to_s)
      return assignment unless name && sign && value
      return assignment if value.start_with?(":", "[FILTERED]", "{{") || value.match?(MASKED)
      return assignment if value.match?(Masking::REFERENCE)
      return assignment if sign == ": " && name.match?(/\A[A-Z][a-z]+([A-Z][a-z]+)+\z/)
      return "#{name}#{sign}#{MASK}" if parameter?(name) || depth > Nesting::LIMIT

      "#{name}#{sign}#{value.gsub(ASSIGNMENT) { |inner| mask(inner, depth + 1) }}"
    end
  end
end
