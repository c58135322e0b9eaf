# frozen_string_literal: true

module Paceline
  module Report
    # Finds a round's raw requests. Measurements that were made elsewhere have none.
    module Logs
      #: (Run::Round) -> Array[[Run::Measurement, String]]
      def self.of(round)
        round.measurements.each_with_index.filter_map do |part, index|
          path = File.join(round.dir, "#{part.record.fetch("file", index + 1)}.requests")
          [part, path] if File.file?(path)
        end
      end
    end
  end
end
