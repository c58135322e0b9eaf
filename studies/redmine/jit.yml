# What does the YJIT of Debian's Ruby gain?
#
#   paceline compare /usr/share/redmine --config studies/redmine/jit.yml --out $OUT

extends: ../../examples/redmine/paceline.yml
vary:
  jit: [off, yjit]
margin: 5%
budget: 6m
