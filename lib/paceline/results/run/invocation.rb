# frozen_string_literal: true

module Paceline
  module Run
    # A command as it was typed, so that it can be run again later or on another
    # machine. Each secret in it is replaced by the name of an environment variable.
    class Invocation
      VARIABLE = /\$\{(PACELINE_SECRET_\d+)\}/

      # These say where a result goes, and not what is measured.
      OUTPUT = %w[out format verbose resume].freeze #: Array[String]

      # The commands whose runs `paceline resume` can go on with.
      RESUMABLE = %w[compare demo bench startup ab suite noise].freeze #: Array[String]

      # Where one value of a flag ends, and the next begins.
      BREAKS = {
        "vary" => /((?<!\\),)/, "variant" => /(,(?=\s*\w[\w.-]*=))/
      }.freeze #: Hash[String, Regexp]

      attr_reader :name #: String
      attr_reader :argument #: String | Array[String] | nil
      attr_reader :flags #: Hash[String, untyped]

      # The folder that its relative paths start from.
      attr_reader :dir #: String

      #: (Record::json) -> Invocation
      def self.from(json)
        new(json.fetch("name"), json["argument"], json.fetch("flags"), json["dir"] || Dir.pwd)
      end

      # The command that does the same as a call of `Paceline.compare_app`.
      #
      #: (Plan::AppArguments) -> Invocation
      def self.matching(arguments) = new("compare", arguments.dir, arguments.flags, Dir.pwd)

      #: (String, String | Array[String] | nil, Hash[String, untyped], String) -> void
      def initialize(name, argument, flags, dir)
        @name = name
        @argument = argument
        @flags = flags.except(*OUTPUT)
        @dir = dir
      end

      def shard = flags["shard"] #: String?
      def resumable? = RESUMABLE.include?(name) #: bool

      # A flag that is given as nil is left out.
      #
      #: (Hash[String, untyped]) -> Invocation
      def with(changes) = Invocation.new(name, argument, flags.merge(changes).compact, dir)

      #: (Secrets) -> Invocation
      def without_secrets(secrets)
        count = 0
        map_words do |word, flag|
          text = masked(word, flag, secrets)
          text.gsub(Secrets::MASK) { "${PACELINE_SECRET_#{count += 1}}" }
        end
      end

      #: (?Hash[String, String]) -> Invocation
      def with_secrets(environment = ENV.to_h)
        incomplete = words.select { |word| (variables(word) - environment.keys).any? }
        if incomplete.any?
          missing = variables(incomplete.join(" ")) - environment.keys
          raise InputError.new("Secrets are never stored, and the command had some: " \
            "#{incomplete.join(", ")}.", code: :cannot_resume,
            remedy: "Export #{missing.join(" and ")} with the same value as before.")
        end

        map_words { |word, _| word.gsub(VARIABLE) { environment.fetch($1.to_s) } }
      end

      # For a shell, which fills in the secrets.
      #
      #: () -> String
      def to_s = ["paceline", name, *words.map { |word| quote(word) }].join(" ")

      #: () -> Record::json
      def to_h = {"name" => name, "argument" => argument, "flags" => flags, "dir" => dir}

      private

      #: (String) -> Array[String]
      def variables(text) = text.scan(VARIABLE).flatten

      # Without a flag, the word is an argument.
      #
      #: (String, String?, Secrets) -> String
      def masked(word, flag, secrets)
        case flag || ((name == "ab") ? "command" : "url")
        when "command", "setup", "build", "prepare", "node_command" then secrets.command(word)
        when "name", "extract" then secrets.setting(word)
        when "code" then secrets.code(word)
        when "path" then secrets.path(word)
        when "header"
          word.sub(/\A(\s*(.*?)\s*:\s*)(.*)/m) { "#{$1}#{secrets.header($2.to_s, $3.to_s)}" }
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
        return word unless name == "load" || Plan::Site.url?(word)

        secrets.path("http://#{word}").delete_prefix("http://")
      end

      #: (String, String) { (String) -> String } -> String
      def parts(text, flag)
        pieces = text.split(BREAKS.fetch(flag), -1)
        pieces.map.with_index { |piece, place| place.odd? ? piece : yield(piece) }.join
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

          [value].flatten.map(&:to_s).flat_map do |text|
            text.start_with?("-") ? ["--#{switch}=#{text}"] : ["--#{switch}", text]
          end
        end
        [*argument, *switches]
      end

      #: (String) -> String
      def quote(word)
        return "''" if word.empty?

        pieces = word.split(VARIABLE)
        pieces.map.with_index { |piece, place| place.odd? ? %("$#{piece}") : escape(piece) }.join
      end

      #: (String) -> String
      def escape(text)
        text.match?(%r{\A[\w@%+=:,./-]*\z}) ? text : "'#{text.gsub("'") { "'\\''" }}'"
      end

      #: () { (String, String?) -> String } -> Invocation
      def map_words
        new_argument = map(argument) { |word| yield word, nil }
        new_flags = flags.to_h { |flag, value| [flag, map(value) { |word| yield word, flag }] }
        Invocation.new(name, new_argument, new_flags, dir)
      end

      #: (untyped) { (String) -> String } -> untyped
      def map(value, &change)
        return value.map { |inner| map(inner, &change) } if value.is_a?(Array)

        value.is_a?(String) ? yield(value) : value
      end
    end
  end
end
