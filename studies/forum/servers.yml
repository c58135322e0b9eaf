# Which server answers one user soonest, on a light, a heavy and an API page? It needs Debian's passenger.
#
#   paceline compare examples/forum --config studies/forum/servers.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  server: [puma, thin, unicorn, pitchfork, falcon, passenger]
set:
  workers: 1
  threads: 1
margin: 10%
budget: 5m
scenario:
  data:
    topic: 1..300
  actions:
    light: { steps: [get: /up] }
    heavy: { steps: [get: "/topics/{{topic}}"] }
    api: { steps: [get: "/api/topics/{{topic}}"] }
