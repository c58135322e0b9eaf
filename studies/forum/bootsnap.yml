# What does Bootsnap save?
#
#   paceline startup examples/forum --config studies/forum/bootsnap.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  bootsnap: [off, on]
set:
  ruby: 3.4
margin: 10%
rounds: 50
