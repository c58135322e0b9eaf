# Is a newer Rails faster? The forum keeps the defaults of 7.2.
#
#   paceline compare examples/forum --config studies/forum/rails.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  gem.rails: [7.2, 8.0, 8.1]
set:
  ruby: 3.4
  jit: off
margin: 5%
budget: 8m
