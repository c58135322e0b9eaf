# Which engine and driver is fastest? It needs a PostgreSQL and a MySQL server at their clients' default address, and
# the right to create databases there.
#
#   paceline compare examples/forum --config studies/forum/databases.yml --out $OUT

extends: ../../examples/forum/paceline.yml
vary:
  database: [sqlite3, postgresql, mysql2, trilogy]
margin: 5%
budget: 4m
