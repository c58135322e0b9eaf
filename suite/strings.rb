# frozen_string_literal: true

# Strings: building, splitting, slicing and changing case, with text that is not all ASCII.
WORDS = %w[saddle café gravel Zürich chain crème summit harbour].freeze

benchmark(checksum: 122_230) do
  text = +""
  600.times { |index| text << "#{WORDS[index % 8]} #{index}" << ((index % 12 == 11) ? "\n" : " ") }
  lines = text.lines.map { |line| line.split.map(&:capitalize).join("-") }
  lines.sum { |line| line.reverse[3, 20].tr("a-e", "v-z").ljust(30, ".").sum } + text.upcase.bytesize
end
