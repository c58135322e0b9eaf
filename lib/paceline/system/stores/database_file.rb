# frozen_string_literal: true

require "yaml"

module Paceline
  module Stores
    # An app's database.yml, read without running it. Of its ERB, only plain reads
    # of the environment are filled in, and a value that needs more holds CODE.
    class DatabaseFile
      CODE = "paceline-needs-code"
      DEFAULT = /(?<default>\d+|"[^"#\\]*"|'[^'\\]*')/
      VARIABLE = /
        \A\s*ENV(?:\[|\.fetch\()\s*["'](?<name>\w+)["']\s*(?:,\s*#{DEFAULT}\s*)?[\])]
        \s*(?:\{\s*#{DEFAULT}\s*\}|\|\|\s*#{DEFAULT})?\s*\z
      /x

      # @rbs @path: String
      # @rbs @env: Hash[String, String]

      #: (String, Hash[String, String]) -> void
      def initialize(path, env)
        @path = path
        @env = env
      end

      # The databases of these environments, or of all. As in Rails, DATABASE_URL
      # overrides the first database of the first environment.
      #
      #: (?Array[String]?) -> Array[Config]
      def configs(environments = nil)
        all = parse
        names = environments || all.keys.map(&:to_s)
        names.flat_map do |environment|
          databases(all[environment]).each_with_index.map do |(name, values), index|
            first = index.zero? && environment == names.first
            url = values["url"] || (@env["DATABASE_URL"] if first)
            config(environment, name.to_s, values.transform_keys(&:to_s), url.to_s)
          end
        end
      end

      private

      #: (untyped) -> Array[[untyped, untyped]]
      def databases(entry)
        return [] unless entry.is_a?(Hash)

        entry.values.all?(Hash) ? entry.to_a : [["primary", entry]]
      end

      #: (String, String, Hash[String, untyped], String) -> Config
      def config(environment, name, values, url)
        own = Config.new(environment, name, values)
        return own.with("host" => CODE) if url.include?(CODE)

        url.empty? ? own : own.with(Config.from_url(url, environment, name).values)
      end

      # Other ERB is refused, because an `if` could decide which server is meant.
      #
      #: () -> Hash[untyped, untyped]
      def parse
        text = TextFile.read(@path, limit_mb: 1).gsub(/^\s*#.*|<%#.*?%>/, "")
        text = text.gsub(/<%=(.*?)-?%>/m) { value($1.to_s) }
        if text.include?("<%")
          raise Error.new("#{@path} holds Ruby code, which doctor does not run.",
            code: :database_failed, file: @path)
        end

        YamlLimits.check(text, @path)
        found = YAML.safe_load(text, aliases: true, permitted_classes: [Symbol])
        return found if found.is_a?(Hash)

        raise Error.new("#{@path} names no environments.", code: :database_failed, file: @path)
      rescue Psych::Exception
        raise Error.new("#{@path} cannot be read as YAML without running its code.",
          code: :database_failed, file: @path)
      end

      #: (String) -> String
      def value(code)
        found = VARIABLE.match(code) or return CODE
        @env[found[:name].to_s] || found[:default].to_s.sub(/\A["'](.*)["']\z/, "\\1")
      end
    end
  end
end
