# frozen_string_literal: true

# The bundled forum in this process, without a server: the latest list, a topic and its JSON.
require File.expand_path("config/environment")

PacelineProbe::Jit.start
CLIENT = Rack::MockRequest.new(Rails.application)

def visit
  list, page, data = %w[/ /topics/7 /api/topics/7].map { |path| CLIENT.get("https://localhost#{path}") }
  posts = JSON.parse(data.body).fetch("posts")
  [list, page, data].sum(&:status) + posts.sum { |post| post.fetch("id") } + list.body.scan(%r{href="/topics/\d+}).size
end

# A JIT waits for many calls before it compiles a method of a large app.
50.times { visit }

benchmark(checksum: 3_257, unit: "visits") { visit }
