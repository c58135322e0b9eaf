# frozen_string_literal: true

module Paceline
  module Wire
    # One user's cookies, by RFC 6265. Rails sets its session again with every
    # response, so a cookie's attributes are parsed only when they change.
    class CookieJar
      # What a cookie's attributes mean. `scope` tells cookies of one name apart.
      # `domain` starts with a dot if subdomains get the cookie too.
      Rule = Struct.new(
        :scope, #: String
        :domain, #: String
        :path, #: String
        :max_age, #: Integer?
        :expires_at #: Float
      )

      # As in browsers, the oldest cookies are dropped.
      MAX_COOKIES = 180
      MAX_RULES = 32
      SEMICOLON = ";".b.freeze
      EQUALS = "=".b.freeze

      # @rbs @target: Target
      # @rbs @pairs: Hash[String, String]
      # @rbs @limits: Hash[String, [String, Float]]
      # @rbs @domains: Hash[String, String]
      # @rbs @several_hosts: bool
      # @rbs @rules: Hash[String, Rule?]

      # `limits` has the path and the expiry time of each cookie that has a path or expires.
      #
      #: (Target) -> void
      def initialize(target)
        @target = target
        @pairs = {}
        @limits = {}
        @domains = {}
        @several_hosts = false
        @rules = {}
      end

      # Takes the Set-Cookie lines of the response to a path. Without a host, it is the target's.
      #
      #: (String, Array[String], ?String?) -> void
      def store(path, lines, host = nil)
        @several_hosts = true if host
        lines.each { |line| store_line(line.b, path, host) }
      end

      # The Cookie header for a path: longer paths first, then older cookies.
      #
      #: (String, ?String?) -> String?
      def header(path, host = nil)
        return if @pairs.empty?

        pairs = (host || @several_hosts) ? pairs_on(Hosts.name_of(host || @target.host)) : @pairs
        values = @limits.empty? ? pairs.values : values_for(pairs, path[/\A[^?]*/].to_s)
        values.join("; ") unless values.empty?
      end

      #: () -> Array[String]
      def values
        @pairs.values.map { |pair| Utf8.from(pair.partition("=").last) }
      end

      private

      #: (String, String, String?) -> void
      def store_line(line, path, host)
        semicolon = line.index(SEMICOLON) || line.bytesize
        equals = line.index(EQUALS)
        return unless equals && equals < semicolon

        name = line.byteslice(0, equals).to_s
        value = line.byteslice(equals + 1, semicolon - equals - 1).to_s
        name.strip!
        value.strip!
        attributes = line.byteslice(semicolon + 1, line.bytesize).to_s
        rule = rule(attributes, path, host) unless name.empty?
        put(name, value, rule) if rule
      end

      # Nil if the cookie is not for this site. Attributes without a Path depend on the
      # page, so they are not cached.
      #
      #: (String, String, String?) -> Rule?
      def rule(attributes, page, host)
        key = host ? "#{host}\n".b << attributes : attributes
        @rules.fetch(key) do
          @rules.clear if @rules.size >= MAX_RULES
          has_path = attributes.scan(/(?:\A|;)\s*path\s*=\s*(.?)/in).last == ["/"]
          next @rules[key] = parse(attributes, nil, host) if has_path

          parse(attributes, page[%r{\A(/[^?]*)/}, 1] || "/", host)
        end
      end

      #: (String, String?, String?) -> Rule?
      def parse(attributes, default_path, host)
        require "http/cookie"
        line = Utf8.scrub("name=value;#{attributes}")
        cookie = HTTP::Cookie.parse(line, "https://#{host || @target.host}/").first
        return if cookie.nil? || (cookie.secure? && !@target.secure)

        path = default_path || cookie.path
        expires_at = cookie.expires&.to_f || Float::INFINITY
        domain = cookie.dot_domain
        Rule.new(";#{domain};#{path}".b, domain, path, cookie.max_age, expires_at)
      end

      #: (String, String, Rule) -> void
      def put(name, value, rule)
        key = (name + rule.scope).freeze
        age = rule.max_age
        expires_at = age ? Time.now.to_f + age : rule.expires_at
        @pairs[key] = name << EQUALS << value
        @domains[key] = rule.domain
        if rule.path == "/" && expires_at.infinite?
          @limits.delete(key)
        else
          @limits[key] = [rule.path, expires_at]
        end
        forget(@pairs.keys.fetch(0)) if @pairs.size > MAX_COOKIES
      end

      #: (String) -> void
      def forget(key)
        @pairs.delete(key)
        @limits.delete(key)
        @domains.delete(key)
      end

      #: (String) -> Hash[String, String]
      def pairs_on(name)
        dotted = ".#{name}"
        @pairs.select do |key, _|
          domain = @domains.fetch(key)
          domain.start_with?(".") ? dotted.end_with?(domain) : name == domain
        end
      end

      #: (Hash[String, String], String) -> Array[String]
      def values_for(pairs, asked)
        now = Time.now.to_f
        @limits.select { |_, (_, expires_at)| expires_at <= now }.each_key { |key| forget(key) }
        paths = (pairs.keys & @pairs.keys).to_h { |key| [key, @limits[key]&.first || "/"] }
        paths.select! do |_, path|
          asked == path || asked.start_with?("#{path.delete_suffix("/")}/")
        end
        keys = paths.keys.sort_by.with_index do |key, index|
          index - paths.fetch(key).size * MAX_COOKIES
        end
        keys.map { |key| @pairs.fetch(key) }
      end
    end
  end
end
