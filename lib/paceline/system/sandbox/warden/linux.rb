# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # The system calls that Ruby has no method for.
      module Linux
        # Calls since Linux 5.1 have one number on all processors.
        SHARED = {
          io_uring_setup: 425, mount_setattr: 442, landlock_create_ruleset: 444,
          landlock_add_rule: 445, landlock_restrict_self: 446, fchmodat2: 452,
          setxattrat: 463, removexattrat: 466
        }.freeze #: Hash[Symbol, Integer]

        X86_64 = {
          connect: 42, sendto: 44, sendmsg: 46, truncate: 76, chmod: 90, fchmod: 91, chown: 92,
          fchown: 93, lchown: 94, utime: 132, prctl: 157, mount: 165, setxattr: 188,
          lsetxattr: 189, fsetxattr: 190, removexattr: 197, lremovexattr: 198, fremovexattr: 199,
          utimes: 235, fchownat: 260, futimesat: 261, fchmodat: 268, unshare: 272, utimensat: 280,
          sendmmsg: 307, seccomp: 317, sched_setaffinity: 203, sched_setattr: 314
        }.freeze #: Hash[Symbol, Integer]

        AARCH64 = {
          setxattr: 5, lsetxattr: 6, fsetxattr: 7, removexattr: 14, lremovexattr: 15,
          fremovexattr: 16, mount: 40, truncate: 45, fchmod: 52, fchmodat: 53, fchownat: 54,
          fchown: 55, utimensat: 88, unshare: 97, prctl: 167, connect: 203, sendto: 206,
          sendmsg: 211, sendmmsg: 269, seccomp: 277, sched_setaffinity: 122, sched_setattr: 274
        }.freeze #: Hash[Symbol, Integer]

        ARM = RUBY_PLATFORM.start_with?("aarch64")
        SUPPORTED = RUBY_PLATFORM.match?(/\A(x86_64|aarch64)-linux/)
        NUMBERS = SHARED.merge(ARM ? AARCH64 : X86_64).freeze #: Hash[Symbol, Integer]

        # How seccomp names the processor.
        ARCHITECTURE = ARM ? 0xc00000b7 : 0xc000003e

        O_PATH = 0o10000000
        AT_FDCWD = -100
        PRCTL = {
          name: 15, subreaper: 36, no_new_privileges: 38, ambient: 47
        }.freeze #: Hash[Symbol, Integer]

        class << self
          # A string stands for a pointer to its bytes, which may hold zeros.
          #
          #: (Symbol, *(Integer | String)) -> Integer
          def call(name, *arguments)
            values = arguments.map { |value| value.is_a?(String) ? address(value) : value }
            Kernel.syscall(NUMBERS.fetch(name), *values)
          rescue SystemCallError => error
            raise SystemCallError.new(name.to_s, error.errno)
          end

          #: (Symbol, Integer | String) -> Integer
          def prctl(option, value) = call(:prctl, PRCTL.fetch(option), value, 0, 0, 0)

          #: (String) -> Integer
          def address(bytes) = [bytes].pack("p").unpack1("q").to_s.to_i

          # A handle on a path that needs no right to read it.
          #
          #: (String) -> File
          def open(path) = File.new(path, O_PATH)
        end
      end
    end
  end
end
