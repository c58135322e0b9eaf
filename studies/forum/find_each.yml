# How much memory does find_each save on a walk through all posts?
#
#   paceline compare examples/forum --config studies/forum/find_each.yml --out $OUT

extends: queries.yml
metric: memory_mb
warmup: 20
rounds: 8
round_time: 1s
scenario:
  actions:
    walk: { steps: [get: /studies/walk] }
