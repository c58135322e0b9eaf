# How long do others wait while two clients on a slow line use a server, alone or behind a proxy?
#
#   paceline compare examples/forum --config studies/forum/slow_clients.yml --slow-clients 2 --out $OUT

extends: servers.yml
variants:
  puma: { server: puma }
  thin: { server: thin }
  unicorn: { server: unicorn }
  pitchfork: { server: pitchfork }
  falcon: { server: falcon }
  passenger: { server: passenger }
  unicorn-nginx: { server: unicorn, proxy: nginx }
  unicorn-apache: { server: unicorn, proxy: apache }
rate: 30
margin: 50%
warmup: 40
rounds: 18
