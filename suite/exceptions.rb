# frozen_string_literal: true

# Leaving early: raising and rescuing, `ensure`, and `throw`.
class Refusal < StandardError; end

def descend(depth, &bottom) = depth.zero? ? bottom.call : descend(depth - 1, &bottom)

benchmark(checksum: 28_335) do
  cleaned = 0
  caught = (1..200).sum do |number|
    descend(6) { (number % 3 == 0) ? number : raise(Refusal, "refused #{number}") }
  rescue Refusal => error
    error.message.size
  ensure
    cleaned += 1
  end
  caught + cleaned + (1..200).sum { |number| catch(:found) { descend(6) { throw :found, number } } }
end
