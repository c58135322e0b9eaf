# frozen_string_literal: true

module Paceline
  module Init
    # A path with parameters, as Rails writes it: /topics/:id.
    class Route
      PARAMETER = /([:*]\w+)/
      SIGN_IN = /sessions#new\z|#(login|sign_?in)\z/
      ONE_TIME = /invit|\A(verif|confirm|magic)/

      attr_reader :spec #: String
      attr_reader :facts #: AppFacts::RouteFacts

      # @rbs @parts: Array[String]
      # @rbs @strict: Regexp?
      # @rbs @loose: Regexp?

      #: (String, ?AppFacts::RouteFacts) -> void
      def initialize(spec, facts = AppFacts::RouteFacts.new(nil))
        @spec = spec
        @facts = facts
        @parts = spec.split(PARAMETER)
      end

      #: () -> String
      def action = facts.action

      #: () -> bool
      def harmful?
        Safety.harmful?(sample_path) || Safety.harmful?(action) ||
          Safety.harmful_code?(action, facts.code)
      end

      #: () -> bool
      def staff? = facts.staff? || "#{spec}/#{facts.controller}".match?(Safety::STAFF)

      #: (String) -> bool
      def accepts?(verb) = facts.verbs.empty? || facts.verbs.include?(verb)

      # True if a write to it leaves the account alone, destroys nothing, and may be repeated.
      #
      #: () -> bool
      def ordinary_write?
        return false if staff? || account_page? || secret? || facts.rate_limited?
        return false if Safety.harmful?(sample_path) || Safety.harmful?(action)

        last_names = spec.gsub(PARAMETER, "").split("/").reject(&:empty?).last(2)
        names = [*last_names, facts.controller, action].join("/")
        !names.match?(Safety::ACCOUNT_WRITE) && !facts.code.match?(Safety::DESTROYS)
      end

      #: () -> bool
      def sign_in?
        return false if harmful? || parameters.any?

        spec.match?(Safety::SIGN_IN) || "#{facts.controller}##{action}".match?(SIGN_IN)
      end

      #: () -> bool
      def account_page? = sign_in? || Safety.account_page?(sample_path)

      # Whether a parameter is a token, as in /invitations/:token or /tokens/:id.
      #
      #: () -> bool
      def secret?
        (parameters + columns).any? { |name| Safety.secret_name?(name) || name.match?(ONE_TIME) }
      end

      #: () -> Array[String]
      def parameters = @parts.grep(PARAMETER).map { |part| part[1..].to_s }

      # A descriptive name for each parameter: `topic` for the :id of /topics/:id.
      #
      #: () -> Array[String]
      def columns
        names = @parts.each_slice(2).filter_map do |before, parameter|
          next unless parameter

          name = parameter[1..].to_s
          record = Names.singular(before.to_s[/(\w+)\W*\z/, 1].to_s)
          Names.word((name == "id" && !record.empty?) ? record : name.delete_suffix("_id"))
        end
        Names.distinct(names)
      end

      #: () -> String
      def pattern
        names = columns
        @parts.map { |part| part.match?(PARAMETER) ? "{{#{names.shift}}}" : Url.escape(part) }.join
      end

      # Values from the app's records.
      #
      #: () -> Array[Page::row]
      def rows
        return [{}] if parameters.empty?

        found = facts.rows.map { |values| values.map { |value| Utf8.from(value) } }
        usable = found.select do |values|
          values.all? { |value| value.valid_encoding? && !Safety.secret_value?(value) }
        end
        usable.map { |values| row(values) }
      end

      # Whether Rails would send the path here.
      #
      #: (String) -> bool
      def match?(path)
        strict = (@strict ||= regexp { |name| facts.patterns.fetch(name, "[^/.]+") })
        strict.match?(path)
      end

      # The values in a path of this route.
      #
      #: (String) -> Page::row?
      def read(path)
        match = (@loose ||= regexp { "[^/]+" }).match(path)
        row(match.captures.map { |value| Url.decode(value.to_s) }) if match
      end

      private

      #: () -> String
      def sample_path = spec.gsub(PARAMETER, "0")

      #: (Array[String]) -> Page::row
      def row(values) = columns.zip(values).to_h { |name, value| [name, value.to_s] }

      #: () { (String) -> String } -> Regexp
      def regexp
        source = @parts.map do |part|
          next Regexp.escape(Url.escape(part)) unless part.match?(PARAMETER)

          part.start_with?("*") ? "(.+)" : "(#{yield part[1..].to_s})"
        end
        Regexp.new("\\A#{source.join}\\z")
      end
    end
  end
end
