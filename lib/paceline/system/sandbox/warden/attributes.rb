# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # Checks changes to a file's mode, owner and times, which Landlock does not confine. It is
      # needed only where no read-only mount prevents them.
      class Attributes
        BY_PATH = %i[
          truncate chmod chown utime utimes setxattr removexattr
        ].freeze #: Array[Symbol]
        BY_LINK = %i[lchown lsetxattr lremovexattr].freeze #: Array[Symbol]
        BY_FILE = %i[fchmod fchown fsetxattr fremovexattr].freeze #: Array[Symbol]

        # These take a folder and a path. The number is the position of their flags.
        BY_FOLDER = {
          fchmodat: nil, futimesat: nil, setxattrat: 2, removexattrat: 2, fchmodat2: 3,
          utimensat: 3, fchownat: 4
        }.freeze #: Hash[Symbol, Integer?]

        CALLS = (BY_PATH + BY_LINK + BY_FILE + BY_FOLDER.keys).freeze #: Array[Symbol]
        NO_FOLLOW = 0x100

        # @rbs @settings: Settings
        # @rbs @writable: Array[String]

        #: (Settings) -> void
        def initialize(settings)
          @settings = settings
          @writable = [*settings.writable, "/dev/pts"].map { |path| "#{path}/".b }
        end

        # The errno to fail the call with, or nil to allow it.
        #
        #: (Call) -> Integer?
        def judge(call)
          path = target(call)
          return if path.nil? || "#{path}/".b.start_with?(*@writable)

          @settings.report("write", path)
          Errno::EACCES::Errno
        end

        private

        # The file that the call changes. Nil for a pipe, a missing path and the like.
        #
        #: (Call) -> String?
        def target(call)
          path, follow = named(call)
          return File.realpath(path) if follow || !File.symlink?(path)

          File.join(File.realpath(File.dirname(path)), File.basename(path))
        rescue Errno::ENOENT, Errno::ENOTDIR, Errno::ELOOP
          nil
        end

        # The path that it names, and whether a link at its end is followed.
        #
        #: (Call) -> [String, bool]
        def named(call)
          first = call.arguments.fetch(0)
          return [call.locate("", call.int(0)), true] if BY_FILE.include?(call.name)
          unless BY_FOLDER.key?(call.name)
            return [call.locate(call.text(first)), BY_PATH.include?(call.name)]
          end

          pointer = call.arguments.fetch(1)
          path = pointer.zero? ? "" : call.text(pointer)
          flags = BY_FOLDER[call.name]
          follow = path.empty? || flags.nil? || call.int(flags).nobits?(NO_FOLLOW)
          [call.locate(path, call.int(0)), follow]
        end
      end
    end
  end
end
