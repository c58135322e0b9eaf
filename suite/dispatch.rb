# frozen_string_literal: true

# The dynamic calls that frameworks make: `public_send`, defined methods, `method_missing` and `instance_exec`.
class Record
  FIELDS = %i[id votes views replies].freeze

  FIELDS.each { |field| define_method(field) { @values[field] } }

  def initialize(values)
    @values = values
  end

  def respond_to_missing?(name, _private) = name.end_with?("?")

  def method_missing(name) = name.end_with?("?") ? @values.fetch(name[0..-2].to_sym).positive? : super
end

RECORDS = Array.new(400) { |id| Record.new({id: id, votes: id % 5, views: id * 3, replies: id % 2}) }.freeze
SCORE = proc { |bonus| votes * 2 + bonus }

benchmark(checksum: 322_000) do
  RECORDS.sum do |record|
    Record::FIELDS.sum { |field| record.public_send(field) } + record.instance_exec(record.replies? ? 1 : 0, &SCORE)
  end
end
