# frozen_string_literal: true

module Paceline
  module Run
    # A command as it was typed, so that it can be run again: later, or on another
    # machine. Each secret in it gives way to the name of an environment variable.
    class Invocation
      VARIABLE = /\$\{(PACELINE_SECRET_\d+)\}/

      # These say where a result goes, and not what is measured.
      OUTPUT = %w[out format resume].freeze #: Array[String]

      # Where one value of a flag ends, and the next begins.
      BREAKS = {"vary" => /((?<!\\),)/, "variant" => /(,(?=\s*\w[\w.-]*=))/}.freeze #: Hash[String, Regexp]

      attr_reader :name #: String
      attr_reader :argument #: untyped
      attr_reader :flags #: Hash[String, untyped]

      # The folder that its relative paths start from.
      attr_reader :dir #: String

      #: (Hash[String, untyped]) -> Invocation
      def self.from(values) = new(values.fetch("name"), values["argument"], values.fetch("flags"), values["dir"] || Dir.pwd)

      #: (String, untyped, Hash[String, untyped], String) -> void
      def initialize(name, argument, flags, dir)
        @name = name
        @argument = argument
        @flags = flags.except(*OUTPUT)
        @dir = dir
      end

      def shard = flags["shard"] #: String?

      # A flag that is given as nil is left out.
      #
      #: (Hash[String, untyped]) -> Invocation
      def with(changes) = Invocation.new(name, argument, flags.merge(changes).compact, dir)

      #: (Secrets) -> Invocation
      def without_secrets(secrets)
        count = 0
        map_words do |word, flag|
          masked(word, flag, secrets).gsub(Secrets::MASK) { "${PACELINE_SECRET_#{count += 1}}" }
        end
      end

      #: (?Hash[String, String]) -> Invocation
      def with_secrets(environment = ENV.to_h)
        missing = words.select { |word| word.scan(VARIABLE).flatten.any? { |variable| !environment.key?(variable) } }
        return map_words { |word, _| word.gsub(VARIABLE) { environment.fetch($1.to_s) } } if missing.empty?

        variables = missing.join(" ").scan(VARIABLE).flatten - environment.keys
        raise InputError, "Secrets are never stored, and the command had some: #{missing.join(", ")}. " \
          "Export #{variables.join(" and ")} with the same value as before."
      end

      # For a shell, which fills in the secrets.
      #
      #: () -> String
      def to_s = ["paceline", name, *words.map { |word| quote(word) }].join(" ")

      #: () -> Hash[String, untyped]
      def to_h = {"name" => name, "argument" => argument, "flags" => flags, "dir" => dir}

      private

      # Without a flag, the word is an argument.
      #
      #: (String, String?, Secrets) -> String
      def masked(word, flag, secrets)
        case flag || ((name == "ab") ? "command" : "url")
        when "command", "setup", "build", "prepare", "node_command" then secrets.command(word)
        when "name", "extract" then secrets.setting(word)
        when "path" then secrets.path(word)
        when "header" then word.sub(/\A(\s*(.*?)\s*:\s*)(.*)/m) { "#{$1}#{secrets.header($2.to_s, $3.to_s)}" }
        when "set" then knob(word, secrets)
        when "variant" then parts(word, "variant") { |part| knob(part, secrets) }
        when "vary"
          head, sign, values = word.partition("=")
          head + sign + parts(values, "vary") { |value| knob_value(head, value, secrets) }
        when "url" then url(word, secrets)
        else word.include?("://") ? secrets.path(word) : word
        end
      end

      # The scheme may be left out.
      #
      #: (String, Secrets) -> String
      def url(word, secrets)
        return secrets.path(word) if word.include?("://")

        (name == "load" || Plan::Site.url?(word)) ? secrets.path("http://#{word}").delete_prefix("http://") : word
      end

      #: (String, String) { (String) -> String } -> String
      def parts(text, flag)
        text.split(BREAKS.fetch(flag), -1).each_with_index.map { |part, place| place.odd? ? part : yield(part) }.join
      end

      #: (String, Secrets) -> String
      def knob(text, secrets)
        head, sign, value = text.partition("=")
        head + sign + knob_value(head, value, secrets)
      end

      #: (String, String, Secrets) -> String
      def knob_value(head, value, secrets)
        variable = head.strip[/(?:\A|[:\s])env\.(\w+)\z/i, 1]
        return value.include?("://") ? secrets.setting(value) : value unless variable

        meant = value.strip.gsub("\\,", ",")
        shown = secrets.variable(variable, meant)
        return value if shown == meant

        (meant == value) ? shown : Secrets::MASK
      end

      #: () -> Array[String]
      def words
        switches = flags.flat_map do |flag, value|
          switch = flag.tr("_", "-")
          next ["--#{"no-" unless value}#{switch}"] if [true, false].include?(value)

          [value].flatten.flat_map { |one| one.to_s.start_with?("-") ? ["--#{switch}=#{one}"] : ["--#{switch}", one.to_s] }
        end
        [*argument, *switches]
      end

      #: (String) -> String
      def quote(word)
        return "''" if word.empty?

        word.split(VARIABLE).each_with_index.map { |part, place| place.odd? ? %("$#{part}") : quote_text(part) }.join
      end

      #: (String) -> String
      def quote_text(text) = text.match?(%r{\A[\w@%+=:,./-]*\z}) ? text : "'#{text.gsub("'") { "'\\''" }}'"

      #: () { (String, String?) -> String } -> Invocation
      def map_words
        changed = map(argument) { |word| yield word, nil }
        Invocation.new(name, changed, flags.to_h { |flag, value| [flag, map(value) { |word| yield word, flag }] }, dir)
      end

      #: (untyped) { (String) -> String } -> untyped
      def map(value, &change)
        return value.map { |inner| map(inner, &change) } if value.is_a?(Array)

        value.is_a?(String) ? yield(value) : value
      end
    end
  end
end
