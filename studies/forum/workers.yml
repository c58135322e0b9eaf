# How many workers and threads serve 30 users best?
#
#   paceline compare examples/forum --config studies/forum/workers.yml --out $OUT

extends: ../../examples/forum/paceline.yml
variants:
  1x16: { workers: 1, threads: 16 }
  1x1: { workers: 1, threads: 1 }
  2x1: { workers: 2, threads: 1 }
  2x3: { workers: 2, threads: 3 }
  10x6: { workers: 10, threads: 6 }
set:
  ruby: 3.4
  jit: off
  preload: on
users: 30
margin: 10%
warmup: 240
rounds: 18
round_time: 2s
