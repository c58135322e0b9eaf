# Which server answers one user soonest? It needs Debian's passenger.
#
#   paceline compare /usr/share/redmine --config studies/redmine/servers.yml --out $OUT

extends: ../../examples/redmine/paceline.yml
vary:
  server: [puma, thin, unicorn, passenger]
set:
  workers: 1
  threads: 1
margin: 10%
budget: 9m
