# frozen_string_literal: true

module Paceline
  module Wire
    # The names that an app answers to. A name only sets the Host header: it is never looked up,
    # and every request goes to the target's one address.
    class Hosts
      NAME = /\A[\w-]+(\.[\w-]+)*(:\d{1,5})?\z/
      PORT = /:\d+\z/

      # @rbs @main: String
      # @rbs @port: String
      # @rbs @aliases: Array[String]
      # @rbs @domains: Hash[String, bool]
      # @rbs @named: Hash[String, bool]

      #: (String) -> String
      def self.name_of(host) = host.downcase.sub(PORT, "")

      # `aliases` are names that the app's links use in place of `main`. `domains` are hosts of
      # their own, and so are their subdomains.
      #
      #: (String, aliases: Array[String], domains: Array[String]) -> void
      def initialize(main, aliases:, domains:)
        @main = Hosts.name_of(main)
        @port = main[PORT].to_s
        @aliases = aliases.map { |host| Hosts.name_of(host) }
        @domains = domains.to_h { |host| [Hosts.name_of(host), true] }
        @named = {}
      end

      # Adds a host that the scenario names. It is then no longer an alias.
      #
      #: (String) -> void
      def add(host)
        name = Hosts.name_of(host)
        @domains[name] = @named[name] = true
      end

      #: (String) -> bool
      def own?(name)
        return true if name == @main || @aliases.include?(name)

        labels = name.split(".")
        labels.each_index.any? { |index| @domains.key?(labels.drop(index).join(".")) }
      end

      #: (String) -> bool
      def alias?(name) = @aliases.include?(name) && !@named.key?(name)

      # The Host header for a host, or nil for the main one.
      #
      #: (String) -> String?
      def header(host)
        name = Hosts.name_of(host)
        name + (host[PORT] || @port) unless name == @main
      end
    end
  end
end
