# frozen_string_literal: true

module Paceline
  module Report
    # The one way to put a result into a format. A format is a module here with
    # `render(result)`, or with `write(result, io)` if its output may not fit in memory.
    module Formats
      NAMES = %w[text json markdown html csv go bencher].freeze #: Array[String]
      PAGE = "report.html"

      # These have no place for a warning, so it goes to standard error.
      BARE = %w[csv bencher].freeze #: Array[String]

      class << self
        #: (String, Result, untyped) -> void
        def write(name, result, io)
          raise InputError, "`#{name}` is no format. #{Spelling.hint(name, NAMES)}" unless NAMES.include?(name)

          result.warnings.each { |code, message| tell("Warning (#{code}): #{message}") } if BARE.include?(name)
          format = Report.const_get(name.capitalize, false)
          format.respond_to?(:write) ? format.write(result, io) : io.write(format.render(result))
        end

        # Leaves report.html in the run's folder, and gives its path. The run holds all
        # that was measured, so a page that cannot be made is only worth a message.
        #
        #: (Result) -> String?
        def leave_page(result)
          path = File.join(result.run.dir, PAGE)
          page = Html.render(result)
          Disk.watch(result.run.dir) { File.write("#{path}.part", page) }
          File.rename("#{path}.part", path)
          path
        rescue StandardError, ScriptError => error
          tell("#{result.run.dir} has no #{PAGE}, but its result is stored: #{error.message}")
          nil
        end

        private

        #: (String) -> void
        def tell(message) = $stderr.write("#{Figures.printable(message)}\n")
      end
    end
  end
end
