# How much memory does find_each save on a walk through all posts?
#
#   paceline compare examples/forum --config studies/forum/find_each.yml --out $OUT

extends: queries.yml
metric: memory_mb
margin: 5%
rounds: 18
scenario:
  actions:
    walk: { steps: [get: /studies/walk] }
