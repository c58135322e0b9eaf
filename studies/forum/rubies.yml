# Is a newer Ruby faster?
#
#   paceline compare examples/forum --config studies/forum/rubies.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  ruby: [3.1, 3.3, 3.4, 4.0]
set:
  jit: off
margin: 5%
budget: 12m
