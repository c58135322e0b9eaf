# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # The command that a warden starts, and its limits. The warden reads this from a file.
      class Settings
        attr_accessor :command #: Array[String]
        attr_accessor :env #: Hash[String, String]
        attr_accessor :dir #: String
        attr_accessor :user #: Integer?

        # File descriptors that belong to the command alone.
        attr_accessor :pipes #: Array[Integer]

        # Each warden of one confinement writes a PID.started file into this folder.
        attr_accessor :folder #: String

        # The file that refusals are added to.
        attr_accessor :events #: String

        # The places that may be written to, or nil if writes are not confined.
        attr_accessor :writable #: Array[String]?

        # Folders that are copy-on-write, each with the folder that takes its writes.
        attr_accessor :overlays #: Hash[String, String]

        # :new in a new mount namespace, :joined in that of another warden, and otherwise nil.
        attr_accessor :namespace #: Symbol?

        # The allowed connections, or nil if the warden does not check connections.
        attr_accessor :allow_list #: AllowList?

        # For a warden that cannot see connections: the only TCP ports to allow.
        attr_accessor :ports #: Array[Integer]?

        #: (Array[String], Hash[String, String], String) -> void
        def initialize(command, env, dir)
          @command = command
          @env = env
          @dir = dir
          @pipes = []
          @overlays = {}
        end

        #: (String, String) -> void
        def report(kind, detail)
          File.write(events, "#{kind}\t#{detail.b.tr("\t\n", "  ")}\n", mode: "ab")
        rescue SystemCallError
          nil
        end
      end
    end
  end
end
