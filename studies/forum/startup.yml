# Does a newer Ruby boot the forum sooner?
#
#   paceline startup examples/forum --config studies/forum/startup.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  ruby: [3.1, 3.3, 3.4, 4.0]
margin: 10%
budget: 14m
