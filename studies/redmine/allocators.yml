# Does another allocator save time or memory?
#
#   paceline compare /usr/share/redmine --config studies/redmine/allocators.yml --out $OUT

extends: ../../examples/redmine/paceline.yml
vary:
  allocator: [glibc, jemalloc, tcmalloc, mimalloc]
margin: 5%
budget: 11m
