# frozen_string_literal: true

module Paceline
  module Machine
    # The chart of how work grows with the cores.
    module Scaling
      # `hosts` has each host's rates by the name of the test.
      #
      #: (Hash[String, Hash[String, Float]]) -> Array[Report::Exhibit]
      def self.exhibits(hosts)
        rows = hosts.flat_map do |host, rates|
          scaled = rates.select { |name, _| name.start_with?("cores_") }
          scaled.map do |name, rate|
            {host: host, cores: SpeedTest.new(name).cores, rate: rate.round}
          end
        end
        return [] if rows.size < 2

        axis = {format: "d", values: rows.map { |row| row[:cores] }.uniq}
        encoding = {
          x: {field: "cores", type: "quantitative", scale: {zero: true}, axis: axis},
          y: {field: "rate", type: "quantitative", title: "blocks/s"},
          color: {field: "host", type: "nominal", title: nil, sort: hosts.keys}
        }
        mark = {type: "line", point: true, tooltip: true}
        chart = {data: {values: rows}, mark: mark, encoding: encoding}
        caption = "A straight line from zero is perfect scaling."
        [Report::Exhibit.new(title: "The encoder on more cores", caption: caption, chart: chart)]
      end
    end
  end
end
