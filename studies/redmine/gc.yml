# What do GC settings gain, or collecting between requests, or not collecting at all?
#
#   paceline compare /usr/share/redmine --config studies/redmine/gc.yml --out $OUT

extends: ../../examples/redmine/paceline.yml
variants:
  default: { gc: default }
  roomy:
    env.RUBY_GC_HEAP_INIT_SLOTS: 2000000
    env.RUBY_GC_MALLOC_LIMIT: 134217728
    env.RUBY_GC_MALLOC_LIMIT_MAX: 134217728
    env.RUBY_GC_OLDMALLOC_LIMIT: 134217728
  out_of_band: { gc: out_of_band }
  none: { gc: "off:3GB" }
margin: 10%
budget: 6m
