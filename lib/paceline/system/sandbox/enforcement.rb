# frozen_string_literal: true

module Paceline
  module Sandbox
    # One way in which a system may be able to confine processes. EnforcementCheck finds the best that works.
    class Enforcement
      # The flags for `unshare` and for `nsenter`. Root needs no namespace of users.
      NAMESPACES = {
        mount: [%w[--mount], %w[--mount]],
        user: [%w[--user --map-current-user --keep-caps --mount], %w[--user --preserve-credentials --mount]]
      }.freeze #: Hash[Symbol, [Array[String], Array[String]]]

      # The kind of namespace that makes the disk read-only and copy-on-write, if any.
      attr_reader :namespace #: Symbol?

      # @rbs @writes: bool
      # @rbs @connections: bool
      # @rbs @folders: Array[String]?

      # From the one that holds the most.
      #
      #: () -> Array[Enforcement]
      def self.candidates
        return [new(connections: false)] unless Warden::Linux::SUPPORTED

        namespaces = [(:mount if Process.euid.zero?), :user].compact
        [true, false].flat_map do |connections|
          [*namespaces, nil].map { |namespace| new(namespace: namespace, connections: connections) }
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

      #: () -> bool
      def writes? = @writes

      # Whether it sees every connection.
      #
      #: () -> bool
      def connections? = @connections

      # The folders that are copy-on-write.
      #
      #: () -> Array[String]
      def folders = @folders ||= namespace ? Coverable.new.folders : []

      # What goes before a command, to run it in a new namespace or in that of a process.
      #
      #: (Integer?) -> Array[String]
      def entrance(beside)
        kind = namespace or return []
        make, join = NAMESPACES.fetch(kind)
        program = beside ? "nsenter" : "unshare"
        [Executable.find(program) || program, *(beside ? ["--target", beside.to_s, *join] : make), "--"]
      end

      # Warnings for the result, each a code and a message.
      #
      #: () -> Array[[String, String]]
      def notes
        unless writes?
          return [["unconfined", "The app ran unconfined: it could write to any of your files, " \
            "and only connections from Ruby and from the usual database drivers were checked."]]
        end
        return [] if connections?

        [["connections_unconfined", "This system does not let Paceline see every connection. " \
          "Those from Ruby, from the usual database drivers and clients, and through proxy variables were checked. " \
          "A program or C library that connects in another way was not."]]
      end
    end
  end
end
