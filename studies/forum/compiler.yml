# Do compiler flags matter? It needs two builds of one Ruby, configured with optflags=-O2 and with optflags="-O3
# -march=native", at the prefixes below.
#
#   paceline compare examples/forum --config studies/forum/compiler.yml --out $OUT/forum
#   paceline suite --config studies/forum/compiler.yml --only emulator --out $OUT/emulator

extends: ../../examples/forum/paceline.yml
vary:
  ruby: [/opt/ruby-O2, /opt/ruby-O3]
margin: 5%
budget: 3m
