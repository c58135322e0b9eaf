# What do GC settings gain, or collecting between requests, or not collecting at all?
#
#   paceline compare examples/forum --config studies/forum/gc.yml --out $OUT

extends: ../../examples/forum/paceline.yml
variants:
  default: { gc: default }
  roomy:
    env.RUBY_GC_HEAP_0_INIT_SLOTS: 1000000
    env.RUBY_GC_HEAP_1_INIT_SLOTS: 300000
    env.RUBY_GC_HEAP_2_INIT_SLOTS: 200000
    env.RUBY_GC_MALLOC_LIMIT: 134217728
    env.RUBY_GC_MALLOC_LIMIT_MAX: 134217728
    env.RUBY_GC_OLDMALLOC_LIMIT: 134217728
  out_of_band: { gc: out_of_band }
  none: { gc: "off:2GB" }
set:
  ruby: 3.4
  jit: off
margin: 10%
budget: 5m
