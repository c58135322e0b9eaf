# What does warming up gain, and does the seed matter? Lockstep gives all variants the same warm-up and the same
# requests, so these are separate runs, compared as unpaired.
#
#   paceline bench examples/forum --config studies/forum/warmup.yml --warmup 0 --seed 1 --out $OUT/cold
#   paceline bench examples/forum --config studies/forum/warmup.yml --warmup 700 --seed 1 --out $OUT/warm
#   paceline bench examples/forum --config studies/forum/warmup.yml --warmup 700 --seed 2 --out $OUT/other-seed
#   paceline report $OUT/cold $OUT/warm --format text
#   paceline report $OUT/warm $OUT/other-seed --unpaired --format text

extends: ../../examples/forum/paceline.yml
set:
  ruby: 3.4
margin: 10%
rounds: 7
round_time: 2s
