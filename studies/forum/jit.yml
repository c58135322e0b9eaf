# What does a JIT gain?
#
#   paceline compare examples/forum --config studies/forum/jit.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  jit: [off, yjit, zjit]
set:
  ruby: 4.0
margin: 5%
budget: 5m
