# frozen_string_literal: true

# /grow keeps 2 KB of each request in the way that KEEP names, and any other path keeps nothing.
# /list takes 20 ms, so that a soak of it has few requests.
keep = ENV.fetch("KEEP")
entries = Integer(ENV.fetch("ENTRIES", "5000"))
bytes = Integer(ENV.fetch("BYTES", "2048"))
kept = []

if keep == "c"
  require "fiddle"
  malloc = Fiddle::Function.new(Fiddle::Handle::DEFAULT["malloc"], [Fiddle::TYPE_SIZE_T], Fiddle::TYPE_VOIDP)
end

run(lambda do |env|
  if env["PATH_INFO"] == "/grow"
    kept << ("x" * bytes) if %w[ruby cache].include?(keep)
    kept.shift if keep == "cache" && kept.size > entries
    malloc.call(bytes)[0, bytes] = "x" * bytes if keep == "c"
  end
  if env["PATH_INFO"] == "/list"
    sleep 0.02
    next [200, {"content-type" => "text/html"}, [Array.new(200) { |row| "<li>row #{row}</li>" }.join]]
  end
  sleep 0.002
  [200, {"content-type" => "text/plain"}, [Array.new(50) { |number| "line #{number}" }.join("\n")]]
end)
