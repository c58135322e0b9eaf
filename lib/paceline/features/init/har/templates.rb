# frozen_string_literal: true

require "uri"

module Paceline
  module Init
    module Har
      # Turns recorded text into templates. A value that the app handed out earlier is
      # captured from the live response; any other secret becomes a variable.
      class Templates
        CSRF = /authenticity_token|csrf|xsrf/i

        AUTH_SCHEME = /\A(Bearer|Basic|Token) +/i

        # Shorter secrets may be ordinary words, so they are recognised only by their names.
        SHORTEST = 8
        SHORTEST_IN_PATH = 16

        # @rbs!
        #   type origin = [String, Draft::step, Hash[String, String]]

        # @rbs @draft: Draft
        # @rbs @secrets: Hash[String, String]
        # @rbs @placeholders: Hash[String, String]
        # @rbs @origins: Hash[String, origin]
        # @rbs @captures: Array[String]

        #: (Draft, Array[Entry]) -> void
        def initialize(draft, entries)
          @draft = draft
          @placeholders = {}
          @origins = {}
          @captures = []
          @secrets = {}
          entries.each { |entry| collect(entry) }
        end

        # Notes that a step's response holds a value, in case a later step sends it.
        # An id is given with its collection, as in `posts/17`.
        #
        #: (String, String, Draft::step, Hash[String, String]) -> void
        def offer(value, name, step, capture)
          @origins[value] ||= [name, step, capture]
        end

        #: (String, String) -> String
        def text(name, value)
          return value if value.empty?
          if Safety.secret_name?(name) || (!value.match?(/\s/) && Safety.secret_value?(value))
            return secret(name, value)
          end

          known = @secrets.keys + @origins.keys.grep_v(%r{\A[^/]*/\d+\z})
          known = known.select { |other| other.size >= SHORTEST && value.include?(other) }
          value.split(/(#{Regexp.union(known.sort_by { |other| -other.size })})/).map do |part|
            next @draft.data.literal(part) unless known.include?(part)

            secret(@secrets.fetch(part, name), part)
          end.join
        end

        # The scheme of an Authorization header is not secret.
        #
        #: (String, String) -> String
        def header(name, value)
          scheme = value[AUTH_SCHEME].to_s
          scheme + text(name, value.delete_prefix(scheme))
        end

        #: (untyped, ?String) -> untyped
        def json(tree, name = "")
          case tree
          when Hash
            kept = tree.reject { |key, _| key.scrub.match?(CSRF) }
            kept.to_h { |key, value| [key, json(value, inherit(name, key.scrub))] }
          when Array then tree.map { |value| json(value, name) }
          when String then text(name, tree.scrub)
          when Numeric
            return secret(name, tree.to_s) if Safety.secret_name?(name)

            id("#{name.delete_suffix("_id")}s", tree.to_s) || tree
          else tree
          end
        end

        #: (String) -> String
        def path(path)
          segments = path.split("/", -1)
          segments.each_with_index.map { |part, i| segment(segments.fetch(i - 1), part) }.join("/")
        end

        #: (Entry) -> String
        def target(entry)
          fields = Url.fields(entry.query).reject { |name, _| name.scrub.match?(CSRF) }
          query = fields.map do |name, value|
            "#{URI.encode_www_form_component(name)}=#{escape(text(name.scrub, value.scrub))}"
          end
          [path(entry.path), query.join("&")].reject(&:empty?).join("?")
        end

        private

        # One segment of a path. `collection` is the segment before it.
        #
        #: (String, String) -> String
        def segment(collection, text)
          stem = text.sub(/\.[a-z]+\z/, "")
          known_secret = stem.size >= SHORTEST_IN_PATH && @secrets.key?(stem)
          placeholder = if known_secret || Safety.secret_value?(stem)
            secret("#{Names.singular(collection)}_token", Url.decode(stem))
          else
            id(collection, stem)
          end
          return placeholder + text.delete_prefix(stem) if placeholder

          text.gsub(/[^\x21-\x7e]|[{}]/) { |char| Url.escape(char) }
        end

        # Escapes all of a query's value except its placeholders.
        #
        #: (String) -> String
        def escape(template)
          template.split(/(\{\{[^{}]+\}\})/).map do |part|
            placeholder = part.match?(Scenario::Template::PLACEHOLDER)
            placeholder ? part : URI.encode_www_form_component(part)
          end.join
        end

        #: (Entry) -> void
        def collect(entry)
          named = entry.body.values.map do |path, value|
            [path.last.to_s, value.to_s] #: [String, String]
          end
          named.concat(Url.fields(entry.query), entry.headers)
          named.each do |name, value|
            if Safety.secret_name?(name.scrub) && value.size >= SHORTEST
              @secrets[value.scrub.sub(AUTH_SCHEME, "")] ||= name.scrub
            end
          end
          entry.cookies.each do |name, value|
            @secrets[value] ||= name if value.size >= SHORTEST_IN_PATH
          end
        end

        # Everything nested under a name like `credentials` is secret.
        #
        #: (String, String) -> String
        def inherit(outer, name)
          (Safety.secret_name?(outer) && !Safety.secret_name?(name)) ? "#{outer}_#{name}" : name
        end

        #: (String, String) -> String?
        def id(collection, value) = captured("#{collection}/#{value}")

        #: (String, String) -> String
        def secret(name, value)
          placeholder = captured(value)
          return placeholder if placeholder

          @placeholders[value] ||= variable(name)
        end

        #: (String) -> String?
        def captured(value)
          name, step, capture = @origins[value]
          return unless name && step

          @placeholders["captured #{value}"] ||= begin
            @captures << (name = Names.unused(Names.word(name), @captures))
            step["capture"] = step["capture"].to_h.merge(name => capture)
            "{{#{name}}}"
          end
        end

        #: (String) -> String
        def variable(name)
          word = Names.word(name[/([^\[\]]+)\]*\z/, 1].to_s.sub(/\Ax-/i, ""))
          @draft.variables << Names.unused("PACELINE_#{word.upcase}", @draft.variables)
          "{{env.#{@draft.variables.last}}}"
        end
      end
    end
  end
end
