# What does the YJIT of Debian's Ruby gain?
#
#   paceline compare /usr/share/redmine --config studies/redmine/jit.yml --out $OUT

extends: ../../examples/redmine/paceline.yml
vary:
  jit: [off, yjit]
warmup: 90
rounds: 6
round_time: 4s
