# frozen_string_literal: true

# Turns 200 topics with their posts into JSON, as an API does, and reads them back.
require "json"

Post = Struct.new(:id, :author, :body, :score) do
  def as_json = {id: id, author: {id: author, name: "member #{author}"}, body: body, score: score, edited: id.odd? || nil}
end

Topic = Struct.new(:id, :title, :posts) do
  def as_json = {id: id, title: title, tags: %w[gear routes repair].first(id % 4), posts: posts.map(&:as_json)}
end

TOPICS = Array.new(200) do |id|
  posts = Array.new(1 + id % 5) { |index| Post.new(id * 10 + index, id % 31, "A \"quoted\" line,\nand a café stop. " * (index + 1), index / 4.0) }
  Topic.new(id, "Topic #{id}", posts)
end.freeze

benchmark(checksum: 173_602, unit: "documents") do
  text = JSON.generate({topics: TOPICS.map(&:as_json)})
  posts = JSON.parse(text).fetch("topics").flat_map { |topic| topic["posts"] }
  text.bytesize + posts.sum { |post| post["body"].size + post.dig("author", "id") + (post["score"] * 4).round }
end
