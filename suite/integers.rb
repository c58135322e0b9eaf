# frozen_string_literal: true

# Integer arithmetic in plain loops: a sieve and a shift register.
def primes_below(limit)
  crossed = Array.new(limit, false)
  count = 0
  number = 1
  while (number += 1) < limit
    next if crossed[number]

    count += 1
    multiple = number
    crossed[multiple] = true while (multiple += number) < limit
  end
  count
end

def shuffled(state, steps)
  while (steps -= 1) >= 0
    state ^= (state << 13) & 0xffffffff
    state ^= state >> 17
    state ^= (state << 5) & 0xffffffff
  end
  state
end

benchmark(checksum: 2_417_816_223) { primes_below(6000) + shuffled(2024, 3000) }
