# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # Limits where the calling thread, and all that it starts, may write. Any user can use
      # Landlock from Linux 5.13 on. Each version adds rights, as the comments say.
      class Landlock
        WRITE_FILE = 1 << 1

        # To remove and to make files, folders, links, sockets, pipes and devices.
        CHANGE_FOLDER = 0b1_1111_1111 << 4

        REFER = 1 << 13 # Version 2: to move a file to another folder.
        TRUNCATE = 1 << 14 # Version 3.
        CONNECT_TCP = 1 << 1 # Version 4.
        SIGNAL = 1 << 1 # Version 6: to signal a process outside.

        PATH_RULE = 1
        PORT_RULE = 2
        DEVICES = %w[
          /dev/null /dev/zero /dev/full /dev/random /dev/urandom /dev/tty /dev/ptmx /dev/pts
        ].freeze #: Array[String]

        # Zero where the system has no Landlock.
        #
        #: () -> Integer
        def self.version
          Linux.call(:landlock_create_ruleset, 0, 0, 1)
        rescue SystemCallError
          0
        end

        # @rbs @version: Integer

        #: () -> void
        def initialize
          @version = Landlock.version
        end

        # With `ports`, TCP connections may go only to those.
        #
        #: (Array[String], Array[Integer]?) -> void
        def restrict(writable, ports)
          ports = nil if @version < 4
          handled = [rights, ports ? CONNECT_TCP : 0, (@version >= 6) ? SIGNAL : 0].pack("Q3")
          ruleset = IO.new(Linux.call(:landlock_create_ruleset, handled, handled.bytesize, 0))
          (writable + DEVICES).each { |path| allow_writes(ruleset, path) if File.exist?(path) }
          ports&.each { |port| add(ruleset, PORT_RULE, [CONNECT_TCP, port].pack("Q2")) }
          Linux.call(:landlock_restrict_self, ruleset.fileno, 0)
          ruleset.close
        end

        private

        #: () -> Integer
        def rights
          rights = WRITE_FILE | CHANGE_FOLDER
          rights |= REFER if @version >= 2
          rights |= TRUNCATE if @version >= 3
          rights
        end

        #: (IO, String) -> void
        def allow_writes(ruleset, path)
          allowed = File.directory?(path) ? rights : rights & (WRITE_FILE | TRUNCATE)
          place = Linux.open(path)
          add(ruleset, PATH_RULE, [allowed, place.fileno].pack("Ql"))
          place.close
        end

        #: (IO, Integer, String) -> void
        def add(ruleset, kind, rule) = Linux.call(:landlock_add_rule, ruleset.fileno, kind, rule, 0)
      end
    end
  end
end
