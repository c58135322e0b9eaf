# Is Redmine faster on SQLite or on PostgreSQL? It needs Debian's redmine-pgsql, a server at the client's default
# address, and the right to create databases there.
#
#   paceline compare /usr/share/redmine --config studies/redmine/databases.yml --out $OUT

extends: ../../examples/redmine/paceline.yml
vary:
  database: [sqlite3, postgresql]
margin: 5%
budget: 3m
