# frozen_string_literal: true

module Paceline
  module Sandbox
    # Finds the paths that confinement kept a program from writing to. The kernel tells only the
    # program, so this reads the program's errors. An error counts if the user may write to its
    # path.
    module RefusedWrites
      ERROR = /Permission denied|Read-only file system|Value too large for defined data type/i
      PATH = %r{(?<=['"‘])/[^'"’\n]+|(?<=\ -\ )/[^\n]+?(?=\ \(|\)?:?$)|(?<=[\s(])/[^\s:,)]+}
      MAX_LINES = 50

      class << self
        # The program may write to the folder `inside`, so errors about that have another cause.
        #
        #: (String, inside: String) -> Array[String]
        def in(text, inside:)
          lines = text.lines.grep(ERROR).uniq.first(MAX_LINES)
          paths = lines.filter_map { |line| line[0, 2000].to_s.gsub(/\S+:\d+:in /, "")[PATH] }
          paths.uniq.select { |path| !path.start_with?("#{inside}/", "/proc/") && writable?(path) }
        end

        private

        #: (String) -> bool
        def writable?(path)
          return writable?(File.dirname(path)) unless File.exist?(path)

          File.readable?(path) && File.writable?(path)
        rescue ArgumentError
          false
        end
      end
    end
  end
end
