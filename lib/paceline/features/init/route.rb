# frozen_string_literal: true

module Paceline
  module Init
    # A path with parameters, as Rails writes it: /topics/:id.
    class Route
      PARAMETER = /([:*]\w+)/
      SIGN_IN = /sessions#new\z|#(login|sign_?in)\z/
      ONE_TIME = /invit|\A(verif|confirm|magic)/

      attr_reader :spec #: String

      # @rbs @facts: Hash[String, untyped]
      # @rbs @parts: Array[String]
      # @rbs @strict: Regexp?
      # @rbs @loose: Regexp?

      # `facts` are what the probe found out, if it is one of the app's routes.
      #
      #: (String, ?Hash[String, untyped]) -> void
      def initialize(spec, facts = {})
        @spec = spec
        @facts = facts
        @parts = spec.split(PARAMETER)
      end

      #: () -> bool
      def own? = !!@facts["own"]

      #: () -> String
      def action = @facts["action"].to_s

      #: () -> String
      def handler = "#{@facts["controller"]}##{action}"

      #: () -> bool
      def harmful? = Caution.harmful?(fixed) || Caution.harmful?(action) || Caution.harmful_code?(action, @facts["code"].to_s)

      #: () -> bool
      def sign_in? = !harmful? && parameters.empty? && (spec.match?(Caution::SIGN_IN) || handler.match?(SIGN_IN))

      # Whether it is named like a page for administrators.
      #
      #: () -> bool
      def staff? = !!@facts["staff"]

      # Whether it is the form of a system that `sign_in: { as: }` knows.
      #
      #: () -> bool
      def passwordless? = !!@facts["passwordless"]

      #: () -> bool
      def entrance? = sign_in? || Caution.entrance?(fixed)

      # Whether a parameter is a token, as in /invitations/:token or /tokens/:id.
      #
      #: () -> bool
      def secret? = (parameters + columns).any? { |name| Caution.secret_name?(name) || name.match?(ONE_TIME) }

      #: () -> Array[String]
      def parameters = @parts.grep(PARAMETER).map { |part| part[1..].to_s }

      # A telling name for each parameter: `topic` for the :id of /topics/:id.
      #
      #: () -> Array[String]
      def columns
        names = @parts.each_index.select { |index| @parts.fetch(index).match?(PARAMETER) }.map do |index|
          name = @parts.fetch(index)[1..].to_s
          Names.word((name == "id") ? Names.singular(@parts.fetch(index - 1)[/(\w+)\W*\z/, 1].to_s) : name.delete_suffix("_id"))
        end
        Names.distinct(names)
      end

      #: () -> String
      def pattern
        names = columns
        @parts.map { |part| part.match?(PARAMETER) ? "{{#{names.shift}}}" : Address.escape(part) }.join
      end

      # Values from the app's records.
      #
      #: () -> Array[Page::row]
      def rows
        return [{}] if parameters.empty?

        found = @facts["rows"].to_a.map { |values| values.map { |value| Utf8.from(value) } }
        found.select { |values| values.all? { |value| value.valid_encoding? && !Caution.secret_value?(value) } }
          .map { |values| row(values) }
      end

      # Whether Rails would send the path here.
      #
      #: (String) -> bool
      def match?(path) = (@strict ||= regexp { |name| @facts.dig("patterns", name) || "[^/.]+" }).match?(path)

      # The values in a path of this route.
      #
      #: (String) -> Page::row?
      def read(path)
        match = (@loose ||= regexp { "[^/]+" }).match(path)
        row(match.captures.map { |value| Address.decode(value.to_s) }) if match
      end

      private

      #: () -> String
      def fixed = spec.gsub(PARAMETER, "0")

      #: (Array[String]) -> Page::row
      def row(values) = columns.zip(values).to_h { |name, value| [name, value.to_s] }

      #: () { (String) -> String } -> Regexp
      def regexp
        source = @parts.map do |part|
          next Regexp.escape(Address.escape(part)) unless part.match?(PARAMETER)

          part.start_with?("*") ? "(.+)" : "(#{yield part[1..].to_s})"
        end
        Regexp.new("\\A#{source.join}\\z")
      end
    end
  end
end
