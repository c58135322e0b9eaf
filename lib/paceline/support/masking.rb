# frozen_string_literal: true

require "cgi/escape"

module Paceline
  # Finds the values in paths, URLs, variables and commands. It hides each value that has a
  # secret-looking name or is not `Harmless`. The text between the values stays as it is.
  class Masking
    # The password runs to the last `@` before the query, as it may hold `@` and `/` itself.
    USER = %r{[^\s/?#:\[]*:(?!\d+[/?#])(?:[^?]*|.*)|[^\s/?#]*}m
    URL = %r{\A(?<scheme>[a-z][\w+.:-]*://)(?:(?<user>#{USER})@)?(?<host>[^/?#]*)(?<path>.*)\z}im
    QUOTED = /'[^']*'|"(?:[^"\\]|\\.)*+"/m
    SHELL_WORD = /(?:[^\s'"\\;|&<>()]|\\.|#{QUOTED})++|[;|&\n]/m
    ASSIGNMENT = /\A([\w.\[\]-]+)=(.*)\z/m

    # A shell variable, a placeholder or a mask. None of them is a secret itself.
    REFERENCE = /\A(?:\$\{?[A-Z_][A-Z\d_]*\}?|\{\{[^{}]+\}\}|\[(?:secret(?:-\d+)?|FILTERED)\])\z/
    SWITCH = /\A(?:true|false|on|off|yes|no|\d{1,3})\z/i

    # For each short flag, the programs in which it takes a password.
    SHORT_FLAGS = {
      "-p" => /\b(?:mysql\w*|mariadb[\w-]*|mongo\w*|sshpass|login|7z)\b/,
      "-a" => /\b(?:redis|valkey)-cli\b/,
      "-P" => /\b(?:sqlcmd|bcp|zip|unzip)\b/,
      "-w" => /\bldap\w+/,
      "-k" => /\bopenssl\b/
    }.freeze #: Hash[String, Regexp]

    # Words that come before a secret.
    LEADS = /\A(?:bearer|basic|identified by|password)\z/i

    # Programs that run tasks with names like `db:seed`.
    TASKS = /\b(?:rails|rake|thor|yarn|p?npm|bun|cap)\b/

    # @rbs @secrets: Secrets
    # @rbs @hide: ^(String) -> String

    # The block gets each value to hide, and returns its replacement.
    #
    #: (Secrets) { (String) -> String } -> void
    def initialize(secrets, &hide)
      @secrets = secrets
      @hide = hide
    end

    # A path with its query.
    #
    #: (String) -> String
    def path(text)
      route, rest = text.match(/\A([^?#]*)(.*)\z/m)&.captures
      route.to_s.gsub(%r{[^/]+}) { |segment| segment(segment) } + query(rest.to_s)
    end

    #: (String) -> String
    def query(text)
      text.gsub(/[^?#&]+/) do |pair|
        name, sign, value = pair.partition("=")
        next segment(pair) if sign.empty?

        "#{name}=#{parameter(decoded(name), value)}"
      end
    end

    #: (String) -> String
    def url(text)
      found = URL.match(text)
      return path(text) unless found

      user = "#{credentials(found[:user].to_s)}@" if found[:user]
      "#{found[:scheme]}#{user}#{found[:host]}#{path(found[:path].to_s)}"
    end

    # The value of an environment variable.
    #
    #: (String, String) -> String
    def variable(name, value)
      return value if Harmless.tuning?(name) || value.match?(SWITCH)
      return hide(value) if Secrets.name?(name)
      return url(value) if value.match?(URL)

      harmless = Harmless.value?(value) || (value.include?("/") && Harmless.file?(value))
      harmless ? value : hide(value)
    end

    # A shell command. Quoted text in it, such as SQL, Ruby or a header, is read the same way.
    #
    #: (String, ?String, ?Integer) -> String
    def command(text, line = text, depth = 0)
      before = [] #: Array[String]
      text.gsub(SHELL_WORD) do |word|
        program = depth.zero? && program?(word, before)
        shown = program ? word : argument(word, before, line, depth)
        word.match?(/\A[;|&\n]\z/) ? before.clear : before.push(word)
        shown
      end
    end

    private

    #: (String) -> String
    def hide(value) = (value.empty? || value.match?(REFERENCE)) ? value : @hide.call(value)

    #: (String) -> String
    def decoded(text) = CGI.unescape(text, "UTF-8").scrub

    #: (String) -> String
    def segment(text)
      return text if Harmless.segment?(decoded(text))

      extension = text[/\.[a-z]{2,4}\z/].to_s
      hide(text.delete_suffix(extension)) + extension
    end

    #: (String, String) -> String
    def parameter(name, value)
      return hide(value) if @secrets.parameter?(name)

      Harmless.value?(decoded(value).gsub(/\{\{[^{}]+\}\}/, "x")) ? value : hide(value)
    end

    # A name alone may be a key, as in https://KEY@host.
    #
    #: (String) -> String
    def credentials(text)
      name, colon, password = text.partition(":")
      "#{Harmless.segment?(name) ? name : hide(name)}#{colon}#{hide(password)}"
    end

    #: (String, Array[String]) -> bool
    def program?(word, before) = before.all?(ASSIGNMENT) && word.match?(%r{\A[\w./+-]+\z})

    #: (String, Array[String], String, Integer) -> String
    def argument(word, before, line, depth)
      return inside(word) { |value| hide(value) } if announced?(word, before, line)
      return inside(word) { |value| credentials(value) } if %w[-u --user].include?(before.last)

      flag = word[0, 2].to_s
      if password_flag?(flag, line)
        return flag + inside(word.delete_prefix(flag)) { |value| hide(value) }
      end

      name, value = word.match(ASSIGNMENT)&.captures
      if name && value
        "#{name}=#{inside(value) { |inner| assigned(name, inner, line, depth) }}"
      else
        inside(word) { |inner| text(inner, line, depth, quoted: inner != word) }
      end
    end

    # True if the words before this one show that it is a secret.
    #
    #: (String, Array[String], String) -> bool
    def announced?(word, before, line)
      last = before.last
      return false if last.nil? || word.match?(/\A[-;|&\n]/) || word.match?(SWITCH)
      return true if password_flag?(last, line)
      return true if last.match?(LEADS) || before.last(2).join(" ").match?(LEADS)

      flag_or_header = last.match?(/\A--?\w[\w-]+\z|\A[\w-]+:\z/)
      flag_or_header && Secrets.name?(last) && !last.match?(/\A--no-|file\z/)
    end

    #: (String, String) -> bool
    def password_flag?(flag, line) = SHORT_FLAGS[flag]&.match?(line) || false

    #: (String, String, String, Integer) -> String
    def assigned(name, value, line, depth)
      return variable(name, value) if name.match?(/\A[A-Z][A-Z\d_]+\z/) || Secrets.name?(name)

      (name == "--user") ? credentials(value) : text(value, line, depth, quoted: true)
    end

    #: (String, String, Integer, quoted: bool) -> String
    def text(text, line, depth, quoted:)
      return url(text) if text.match?(URL) && !text.match?(/\s/)
      return command(text, line, depth + 1) if quoted && depth < 3 && text.match?(/[\s'"]/)
      return text if Harmless.file?(text) || text.match?(/\A-[a-zA-Z]{1,6}\z/)

      harmless?(text, line) ? text : hide(text)
    end

    # `me:pw` is a login, and `db:seed` is a task only beside a program that runs tasks.
    #
    #: (String, String) -> bool
    def harmless?(text, line)
      return false if text.match?(/\w[@!#^]+\w/)
      return false if secret_word?(text)
      return false if text.match?(/\A\w+:[a-z]\w*\z/i) && !line.match?(TASKS)

      Harmless.words?(text.sub(/\A-[a-zA-Z](?=\w)/, ""))
    end

    #: (String) -> bool
    def secret_word?(text)
      text.match?(/\A\w[\w-]*\z/) && text.match?(Harmless::TELLING) && !text.match?(LEADS)
    end

    # Changes a word with the block, and keeps any quotes around it.
    #
    #: (String) { (String) -> String } -> String
    def inside(word)
      return yield word unless word.match?(/\A#{QUOTED}\z/o)

      "#{word[0]}#{yield word[1..-2].to_s}#{word[0]}"
    end
  end
end
