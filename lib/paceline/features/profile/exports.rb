# frozen_string_literal: true

module Paceline
  module Profile
    # Writes a profile into its run's folder, in the formats of other viewers.
    module Exports
      Format = Struct.new(
        :viewer, #: String
        :file, #: String
        :writer #: singleton(Speedscope) | singleton(Firefox) | singleton(Callgrind)
      )

      FORMATS = [
        Format.new("speedscope", "profile.speedscope.json", Speedscope),
        Format.new("the Firefox Profiler", "profile.firefox.json.gz", Firefox),
        Format.new("KCachegrind", "callgrind.out.paceline", Callgrind)
      ].freeze #: Array[Format]

      #: (Result) -> void
      def self.write(result)
        return unless result.summary.total.positive?

        FORMATS.each do |format|
          File.binwrite(File.join(result.run.dir, format.file), format.writer.new(result).to_s)
        end
      end

      # The paths of the files that exist, by viewer.
      #
      #: (String) -> Hash[String, String]
      def self.written(dir)
        paths = FORMATS.to_h { |format| [format.viewer, File.join(dir, format.file)] }
        paths.select { |_, path| File.exist?(path) }
      end
    end
  end
end
