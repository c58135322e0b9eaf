scope "pitfalls", controller: :pitfalls do
  %i[
    n_plus_one unbatched_load wide_column unused_preload repeated_query dynamic_finder missing_index
    partial_loop uncached_partial file_through_ruby
  ].each { |page| get page }

  post :unbatched_writes
end
