# frozen_string_literal: true

require "active_support/core_ext/file/atomic"

module Paceline
  module Report
    # The output formats, one Format in each file of formats/.
    module Formats
      NAMES = Dir.glob("*.rb", base: "#{__dir__}/formats").map do |file|
        File.basename(file, ".rb")
      end.freeze #: Array[String]
      PAGE = "report.html"

      class << self
        #: (String, Result, IO | StringIO, ?verbose: bool) -> void
        def write(name, result, io, verbose: false)
          format = fetch(name).new(result, screen: Screen.of(io), verbose: verbose)
          format.warning_lines.each { |line| tell(line) } unless format.includes_warnings?
          format.write(io)
        end

        # Writes report.html into the run's folder, and returns its path. If that fails, it only
        # prints a message, because the measurements are already stored.
        #
        #: (Result) -> String?
        def leave_page(result)
          path = File.join(result.run.dir, PAGE)
          page = Html.render(result)
          Disk.watch(result.run.dir) { File.atomic_write(path) { |file| file.write(page) } }
          path
        rescue StandardError, ScriptError => error
          tell("#{result.run.dir} has no #{PAGE}, but its result is stored: #{error.message}")
          nil
        end

        private

        #: (String) -> singleton(Format)
        def fetch(name)
          return const_get(name.split("_").map(&:capitalize).join, false) if NAMES.include?(name)

          raise InputError.new("`#{name}` is no format.", code: :bad_value,
            remedy: Spelling.hint(name, NAMES))
        end

        #: (String) -> void
        def tell(message) = $stderr.write("#{Figures.printable(message)}\n")
      end
    end
  end
end
