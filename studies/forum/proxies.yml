# What does a proxy in front of Puma cost one user? Thruster listens on every interface, so this runs in a network
# namespace that has only loopback.
#
#   unshare --map-user=1000 --map-group=1000 --keep-caps --net sh -c 'ip link set lo up && exec "$@"' -- \
#     paceline compare examples/forum --config studies/forum/proxies.yml --out $OUT

extends: servers.yml
vary:
  proxy: [none, nginx, apache, thruster]
rounds: 36
