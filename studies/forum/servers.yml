# Which server answers one user soonest, on a light, a heavy and an API page? It needs Debian's passenger.
#
#   paceline compare examples/forum --config studies/forum/servers.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  server: [puma, thin, unicorn, pitchfork, falcon, passenger]
set:
  workers: 1
  threads: 1
# Servers wait in different ways, so they cannot share a core. The rounds are fixed, as a run would end once the mean of
# the three pages has a verdict.
pairing: turns
margin: 10%
warmup: 60
rounds: 54
round_time: 1.2s
scenario:
  data:
    topic: 1..300
  actions:
    light: { steps: [get: /up] }
    heavy: { steps: [get: "/topics/{{topic}}"] }
    api: { steps: [get: "/api/topics/{{topic}}"] }
