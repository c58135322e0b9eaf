# What does mysql2 gain if only the columns that are read get cast? It needs a MySQL server at the client's default
# address, and the right to create databases there.
#
#   paceline compare examples/forum --config studies/forum/casting.yml --out $OUT

extends: queries.yml
variants:
  mysql2: { database: mysql2 }
  mysql2_deferred: { database: mysql2, env.ADVICE: taken }
  trilogy: { database: trilogy }
set:
margin: 10%
rounds: 24
scenario:
  actions:
    one column: { steps: [get: /studies/columns?read=user_id] }
    all columns: { steps: [get: /studies/columns] }
