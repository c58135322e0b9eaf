# frozen_string_literal: true

require "digest"

module Paceline
  # Derives independent seeds from one, so that drawing more numbers for one
  # purpose never shifts the numbers of another.
  module Seed
    #: (*(Integer | String | Symbol)) -> Integer
    def self.derive(*parts) = Digest::SHA256.hexdigest(parts.join("/"))[0, 15].to_s.to_i(16)

    #: (*(Integer | String | Symbol)) -> Random
    def self.random(*parts) = Random.new(derive(*parts))
  end
end
