# frozen_string_literal: true

# Regular expressions: captures, scanning and substitution, on the lines of an access log.
LOG = Array.new(200) do |index|
  %(192.0.2.#{index} [12/Mar/2024:10:#{10 + index % 50}:07] "#{index.odd? ? "GET" : "POST"} /topics/#{index * 13}?page=#{index % 4}" #{200 + index % 3})
end.freeze
LINE = /\A(?<host>[\d.]+) \[(?<time>[^\]]+)\] "(?<verb>GET|POST) (?<path>\S+)" (?<status>\d{3})\z/

benchmark(checksum: 45_799) do
  LOG.sum do |line|
    found = LINE.match(line)
    found[:status].to_i + found[:path].gsub(/\d+/) { |digits| ":id#{digits.size}" }.size + found[:time].scan(/\d\d/).size
  end
end
