# frozen_string_literal: true

module Paceline
  module Init
    # Writes values as YAML that reads back as the same text. Psych cannot write
    # comments, nor keep a value on the one line that a `#` can turn off.
    module Yaml
      WORD = %r{\A[A-Za-z/][\w/.-]*( [\w/.-]+)*\z}
      PATH = %r{\A/[\w/.?&=%{}+\[\]-]*\z}
      KEYWORD = /\A(true|false|null|yes|no|on|off|y|n)\z/i
      UNPRINTABLE = /[[:cntrl:]\u2028\u2029\uFEFF\uFFFE\uFFFF]/
      WIDTH = 100

      class << self
        # A value on one line.
        #
        #: (untyped) -> String
        def flow(value)
          case value
          when Hash
            pairs = value.map { |key, item| "#{flow(key)}: #{flow(item)}" }
            pairs.empty? ? "{}" : "{ #{pairs.join(", ")} }"
          when Array then "[#{value.map { |item| flow(item) }.join(", ")}]"
          when String then (value.match?(WORD) && !value.match?(KEYWORD)) ? value : quote(value)
          when Float then value.to_s.include?("e") ? format("%.20f", value) : value.to_s
          when nil then "null"
          else value.to_s
          end
        end

        # The lines of `key: value`, with a long value spread over several.
        #
        #: (String, untyped) -> Array[String]
        def pair(key, value)
          plain_path = value.is_a?(String) && value.match?(PATH)
          line = "#{flow(key)}: #{plain_path ? value : flow(value)}"
          return [line] if line.size <= WIDTH

          case value
          when Hash then nested(key, value.flat_map { |name, item| pair(name, item) })
          when Array
            value.any?(Hash) ? nested(key, value.map { "- #{flow(_1)}" }) : wrapped(key, value)
          else [line]
          end
        end

        # The lines of a list of maps.
        #
        #: (Array[Draft::step]) -> Array[String]
        def list(maps)
          maps.flat_map do |map|
            first, *rest = map.flat_map { |key, value| pair(key, value) }
            ["- #{first}", *indent(rest)]
          end
        end

        #: (Array[String]) -> Array[String]
        def indent(lines) = lines.map { |line| line.empty? ? line : "  #{line}" }

        # The user can remove the `# ` to turn the lines on again.
        #
        #: (Array[String]) -> Array[String]
        def comment_out(lines) = lines.map { |line| "# #{line}" }

        #: (String) -> Array[String]
        def comment(text) = comment_out(fill(Utf8.scrub(text).gsub(UNPRINTABLE, " ").split))

        private

        #: (String, Array[String]) -> Array[String]
        def nested(key, lines) = ["#{flow(key)}:", *indent(lines)]

        #: (String) -> String
        def quote(text)
          escaped = Utf8.scrub(text).gsub(/["\\]/) { |char| "\\#{char}" }
          escaped = escaped.gsub("\n", "\\n").gsub("\r", "\\r")
          "\"#{escaped.gsub(UNPRINTABLE) { |char| format("\\u%04X", char.ord) }}\""
        end

        #: (String, Array[untyped]) -> Array[String]
        def wrapped(key, items)
          ["#{flow(key)}: [", *indent(fill(items.map { |item| "#{flow(item)}," })), "  ]"]
        end

        #: (Array[String]) -> Array[String]
        def fill(words)
          lines = [] #: Array[String]
          words.each do |word|
            fits = lines.any? && lines.fetch(-1).size + word.size < WIDTH
            lines << (fits ? "#{lines.pop} #{word}" : word)
          end
          lines
        end
      end
    end
  end
end
