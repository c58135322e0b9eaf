# frozen_string_literal: true

# No setting can help this app: all of its time is a sleep, of a length that varies.
run(lambda do |_env|
  sleep rand(0.015..0.025)
  [200, {"content-type" => "text/plain"}, ["ok"]]
end)
