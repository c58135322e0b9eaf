# frozen_string_literal: true

require "uri"

module Paceline
  module Init
    module Har
      # Turns recorded text into templates. A value that the app handed out earlier is
      # captured from the live response; any other secret becomes a variable.
      class Values
        CSRF = /authenticity_token|csrf|xsrf/i

        # Shorter secrets are told by their names alone, as they may be ordinary words.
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
        # An id goes by its place in a path, as in `posts/17`.
        #
        #: (String, String, Draft::step, Hash[String, String]) -> void
        def offer(value, name, step, capture)
          @origins[value] ||= [name, step, capture]
        end

        #: (String, String) -> String
        def text(name, value)
          return value if value.empty?
          if Caution.secret_name?(name) || (!value.match?(/\s/) && Caution.secret_value?(value))
            return secret(name, value)
          end

          known = @secrets.keys + @origins.keys.grep_v(%r{\A[^/]*/\d+\z})
          known = known.select { |other| other.size >= SHORTEST && value.include?(other) }
          value.split(/(#{Regexp.union(known.sort_by { |other| -other.size })})/).map do |part|
            known.include?(part) ? secret(@secrets.fetch(part, name), part) : @draft.data.literal(part)
          end.join
        end

        # The scheme of an Authorization header is no secret.
        #
        #: (String, String) -> String
        def header(name, value)
          scheme = value[/\A(Bearer|Basic|Token) +/i].to_s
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
            Caution.secret_name?(name) ? secret(name, tree.to_s) : id("#{name.delete_suffix("_id")}s", tree.to_s) || tree
          else tree
          end
        end

        #: (String) -> String
        def path(path)
          segments = path.split("/", -1)
          segments.each_with_index.map do |segment, index|
            stem = segment.sub(/\.[a-z]+\z/, "")
            hidden = Caution.secret_value?(stem) || (stem.size >= SHORTEST_IN_PATH && @secrets.key?(stem))
            collection = segments.fetch(index - 1)
            live = hidden ? secret("#{Names.singular(collection)}_token", Address.decode(stem)) : id(collection, stem)
            live ? live + segment.delete_prefix(stem) : segment.gsub(/[^\x21-\x7e]|[{}]/) { |char| Address.escape(char) }
          end.join("/")
        end

        #: (Entry) -> String
        def target(entry)
          fields = Address.fields(entry.query).reject { |name, _| name.scrub.match?(CSRF) }.map do |name, value|
            template = text(name.scrub, value.scrub)
            escaped = template.split(/(\{\{[^{}]+\}\})/).map do |part|
              part.match?(Scenario::Template::PLACEHOLDER) ? part : URI.encode_www_form_component(part)
            end
            "#{URI.encode_www_form_component(name)}=#{escaped.join}"
          end
          [path(entry.path), fields.join("&")].reject(&:empty?).join("?")
        end

        private

        #: (Entry) -> void
        def collect(entry)
          named = entry.body.values.map { |path, value| [path.last.to_s, value.to_s] } #: Array[[String, String]]
          named.concat(Address.fields(entry.query), entry.headers)
          named.each do |name, value|
            if Caution.secret_name?(name.scrub) && value.size >= SHORTEST
              @secrets[value.scrub.sub(/\A(Bearer|Basic|Token) +/i, "")] ||= name.scrub
            end
          end
          entry.cookies.each { |name, value| @secrets[value] ||= name if value.size >= SHORTEST_IN_PATH }
        end

        # All that lies under a name like `credentials` is secret.
        #
        #: (String, String) -> String
        def inherit(outer, name) = (Caution.secret_name?(outer) && !Caution.secret_name?(name)) ? "#{outer}_#{name}" : name

        #: (String, String) -> String?
        def id(collection, value) = captured("#{collection}/#{value}")

        #: (String, String) -> String
        def secret(name, value) = captured(value) || @placeholders.fetch(value) { @placeholders[value] = variable(name) }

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
