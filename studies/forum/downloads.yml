# What does X-Accel-Redirect gain over sending a file through Ruby? Both are behind nginx.
#
#   paceline compare examples/forum --config studies/forum/downloads.yml --out $OUT

extends: ../../examples/forum/pitfalls.yml
variants:
  through_ruby: { env.FORUM_PITFALLS: file_through_ruby }
  x_accel_redirect: { env.FORUM_PITFALLS: none }
set:
  ruby: 3.4
  jit: off
  proxy: nginx
margin: 5%
budget: 1m
scenario:
  actions:
    download: { steps: [get: /pitfalls/file_through_ruby] }
