# Does another allocator save time or memory?
#
#   paceline compare examples/forum --config studies/forum/allocators.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  allocator: [glibc, jemalloc, tcmalloc, mimalloc]
set:
  ruby: 3.4
  jit: off
margin: 5%
budget: 5m
