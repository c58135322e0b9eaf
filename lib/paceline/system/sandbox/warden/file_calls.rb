# frozen_string_literal: true

module Paceline
  module Sandbox
    module Warden
      # The system calls that name a file, by their numbers on this processor.
      module FileCalls
        # The position of each path among a call's arguments. The path of a call such as
        # `openat` starts at the folder in the argument before it.
        PATHS = {
          open: [0], creat: [0], stat: [0], lstat: [0], access: [0], readlink: [0], execve: [0],
          chdir: [0], mkdir: [0], rmdir: [0], unlink: [0], truncate: [0], chmod: [0],
          rename: [0, 1], link: [0, 1], symlink: [1],
          openat: [1], openat2: [1], newfstatat: [1], statx: [1], faccessat: [1], faccessat2: [1],
          readlinkat: [1], execveat: [1], mkdirat: [1], unlinkat: [1], fchmodat: [1],
          utimensat: [1], renameat: [1, 3], renameat2: [1, 3], linkat: [1, 3], symlinkat: [2]
        }.freeze #: Hash[Symbol, Array[Integer]]
        FROM_FOLDER = /\A(?!l?stat\z|creat\z)(.*at2?|statx)\z/

        # The result of these may depend on what is in a folder.
        OPENING = %i[open openat openat2 rmdir unlinkat].freeze #: Array[Symbol]

        X86_64 = {
          open: 2, stat: 4, lstat: 6, access: 21, execve: 59, truncate: 76, chdir: 80, rename: 82,
          mkdir: 83, rmdir: 84, creat: 85, link: 86, unlink: 87, symlink: 88, readlink: 89,
          chmod: 90, openat: 257, mkdirat: 258, newfstatat: 262, unlinkat: 263, renameat: 264,
          linkat: 265, symlinkat: 266, readlinkat: 267, fchmodat: 268, faccessat: 269,
          utimensat: 280, renameat2: 316, execveat: 322, statx: 332, openat2: 437, faccessat2: 439
        }.freeze #: Hash[Symbol, Integer]

        AARCH64 = {
          mkdirat: 34, unlinkat: 35, symlinkat: 36, linkat: 37, renameat: 38, truncate: 45,
          faccessat: 48, chdir: 49, fchmodat: 53, openat: 56, readlinkat: 78, newfstatat: 79,
          utimensat: 88, execve: 221, renameat2: 276, execveat: 281, statx: 291, openat2: 437,
          faccessat2: 439
        }.freeze #: Hash[Symbol, Integer]

        NUMBERS = Linux::ARM ? AARCH64 : X86_64 #: Hash[Symbol, Integer]

        # It names a file only by its descriptor.
        FSTAT = Linux::ARM ? 80 : 5

        # By number: the positions of its paths, whether they start at a folder in the arguments,
        # and whether it opens them.
        ALL = NUMBERS.to_h do |name, number|
          [number, [PATHS.fetch(name), name.match?(FROM_FOLDER), OPENING.include?(name)]]
        end.freeze #: Hash[Integer, [Array[Integer], bool, bool]]
      end
    end
  end
end
