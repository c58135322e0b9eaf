# frozen_string_literal: true

# The ids that apps give to their records, and the ways to break a link that has one.
module RandomIds
  BASE62 = [*"a".."z", *"A".."Z", *"0".."9"].freeze

  def self.of(letters, size, random) = Array.new(size) { letters.sample(random: random) }.join

  SHAPES = {
    "base36" => ->(random) { of(BASE62, 6, random).downcase },
    "base62" => ->(random) { of(BASE62, 8, random) },
    "letters" => ->(random) { of([*"a".."z"], 6, random) },
    "nanoid" => ->(random) { of([*BASE62, "-", "_"], 11, random) },
    "slug" => ->(random) { "my-title-#{random.bytes(3).unpack1("H*")}" },
    "uuid" => ->(random) { random.bytes(16).unpack("H8H4H4H4H12").join("-") },
    "secure token" => ->(random) { of(BASE62, 24, random) }
  }.freeze

  # The right link is "/s/ID/TITLE". `rows` has each record's id and title.
  BROKEN_LINKS = {
    "no id" => proc { |_, title| "/s//#{title}" },
    "a fixed word" => proc { |_, title| "/s/latest/#{title}" },
    "another path" => proc { |id, title| "/t/#{id}/#{title}" },
    "another record" => proc { |_, title, rows| "/s/#{rows.first.first}/#{title}" }
  }.freeze
end
