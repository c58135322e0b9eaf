# frozen_string_literal: true

module Paceline
  module Sandbox
    # One way to confine processes. EnforcementCheck finds the strictest one that works here.
    class Enforcement
      # The flags for `unshare`, and those for `nsenter`. Root needs no user namespace.
      NAMESPACES = {
        mount: [%w[--mount], %w[--mount]],
        user: [
          %w[--user --map-current-user --keep-caps --mount],
          %w[--user --preserve-credentials --mount]
        ]
      }.freeze #: Hash[Symbol, [Array[String], Array[String]]]

      UNCONFINED = "The app ran unconfined: it could write to any of your files, " \
        "and only connections from Ruby and from the usual database drivers were checked."
      CONNECTIONS_UNCONFINED = "This system does not let Paceline see every connection. " \
        "Those from Ruby, from the usual database drivers and clients, and through proxy " \
        "variables were checked. A program or C library that connects in another way was not."

      # The kind of namespace that makes the disk read-only and copy-on-write, if any.
      attr_reader :namespace #: Symbol?

      # @rbs @writes: bool
      # @rbs @connections: bool
      # @rbs @folders: Array[String]?

      # The strictest comes first.
      #
      #: () -> Array[Enforcement]
      def self.candidates
        return [new(connections: false)] unless Warden::Linux::SUPPORTED

        namespaces = [(:mount if Process.euid.zero?), :user].compact
        [true, false].flat_map do |connections|
          [*namespaces, nil].map { |kind| new(namespace: kind, connections: connections) }
        end
      end

      #: () -> Enforcement
      def self.none = new(writes: false, connections: false)

      #: (connections: bool, ?writes: bool, ?namespace: Symbol?) -> void
      def initialize(connections:, writes: true, namespace: nil)
        @writes = writes
        @connections = connections
        @namespace = namespace
      end

      # Whether it confines writes.
      #
      #: () -> bool
      def writes? = @writes

      # Whether it sees every connection.
      #
      #: () -> bool
      def connections? = @connections

      # The folders that are copy-on-write.
      #
      #: () -> Array[String]
      def folders = @folders ||= namespace ? CopyOnWriteFolders.new.folders : []

      # The words to put before a command, to run it in the namespace of the process `pid`.
      # Without a `pid`, it gets a new namespace.
      #
      #: (Integer?) -> Array[String]
      def namespace_command(pid)
        kind = namespace or return []
        make, join = NAMESPACES.fetch(kind)
        program = pid ? "nsenter" : "unshare"
        flags = pid ? ["--target", pid.to_s, *join] : make
        [Executable.find(program) || program, *flags, "--"]
      end

      # Warnings for the result, each a code and a message.
      #
      #: () -> Array[[String, String]]
      def notes
        return [["unconfined", UNCONFINED]] unless writes?

        connections? ? [] : [["connections_unconfined", CONNECTIONS_UNCONFINED]]
      end
    end
  end
end
