# How many workers and threads serve 4 users best? They would lock each other out of SQLite, so it needs what
# databases.yml does.
#
#   paceline compare /usr/share/redmine --config studies/redmine/workers.yml --out $OUT

extends: ../../examples/redmine/paceline.yml
variants:
  1x4: { workers: 1, threads: 4 }
  2x2: { workers: 2, threads: 2 }
set:
  database: postgresql
  preload: on
users: 4
margin: 10%
budget: 3m
