# What do eager loading, one transaction, plain finders and cached query results gain? Each has a page, and a row in the
# table of endpoints.
#
#   paceline compare examples/forum --config studies/forum/queries.yml --out $OUT

setup: bin/rails db:seed
build: cp "$PACELINE_CONFIG_DIR/pages.rb" config/initializers/study_pages.rb
variants:
  plain: { env.FORUM_PITFALLS: all, env.ADVICE: "" }
  advised: { env.FORUM_PITFALLS: none, env.ADVICE: taken }
set:
  ruby: 3.4
  jit: off
margin: 10%
rounds: 18
scenario:
  actions:
    eager loading: { steps: [get: /pitfalls/n_plus_one] }
    one transaction: { steps: [post: /pitfalls/unbatched_writes] }
    finders: { steps: [get: /studies/finders] }
    cached results: { steps: [get: /studies/busiest] }
