# frozen_string_literal: true

module Paceline
  module Profile
    # Writes a profile for other viewers, into its run's folder.
    module Files
      FORMATS = [Speedscope, Firefox, Callgrind].freeze #: Array[untyped]

      #: (Result) -> void
      def self.write(result)
        return unless result.summary.total.positive?

        FORMATS.each { |format| File.binwrite(File.join(result.run.dir, format::FILE), format.new(result).to_s) }
      end

      # The paths by viewer.
      #
      #: (String) -> Hash[String, String]
      def self.written(dir)
        FORMATS.to_h { |format| [format::VIEWER, File.join(dir, format::FILE)] }.select { |_, path| File.exist?(path) }
      end
    end
  end
end
