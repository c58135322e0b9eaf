# Visits each page of app/controllers/pitfalls_controller.rb. The pages exist only while FORUM_PITFALLS is set.
setup: bin/rails db:seed pitfalls:prepare

set:
  env.FORUM_PITFALLS: all

scenario:
  actions:
    n_plus_one: { steps: [get: /pitfalls/n_plus_one] }
    unbatched_writes: { steps: [post: /pitfalls/unbatched_writes] }
    unbatched_load: { steps: [get: /pitfalls/unbatched_load] }
    wide_column: { steps: [get: /pitfalls/wide_column] }
    unused_preload: { steps: [get: /pitfalls/unused_preload] }
    repeated_query: { steps: [get: /pitfalls/repeated_query] }
    dynamic_finder: { steps: [get: /pitfalls/dynamic_finder] }
    missing_index: { steps: [get: /pitfalls/missing_index] }
    partial_loop: { steps: [get: /pitfalls/partial_loop] }
    uncached_partial: { steps: [get: /pitfalls/uncached_partial] }
    file_through_ruby: { steps: [get: /pitfalls/file_through_ruby] }
