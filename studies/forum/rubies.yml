# Is a newer Ruby faster?
#
#   paceline compare examples/forum --config studies/forum/rubies.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  ruby: [3.1, 3.3, 3.4, 4.0]
set:
  jit: off
warmup: 100
rounds: 10
round_time: 2s
