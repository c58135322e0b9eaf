# frozen_string_literal: true

# Ruby grows its heap in large steps, and a few objects more or less during a
# boot decide where it settles, and so how often it collects ever after. That
# alone is worth some 3% of a request, the same in every boot. A number of
# objects that changes from round to round, and is the same in all variants,
# keeps that from passing for a difference between them.
PACELINE_PADDING = Array.new(ENV["PACELINE_OBJECTS"].to_i) { Object.new }.freeze #: Array[Object]
