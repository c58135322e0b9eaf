# frozen_string_literal: true

# Pages that benchmarks/production adds to a copy of the forum. How each one grows is known.
class PlantsController < ActionController::API
  def n_plus_one = render(json: (1..50).map { |id| User.find(id).login })

  def flat = render(json: Topic.find(7).posts.limit(20).pluck(:id))

  # No index has created_at.
  def scan = render(json: Post.where(created_at: Time.utc(2024, 6, 1).all_day).count)

  # Each topic is set against all others.
  def pairs = render(json: Topic.joins("JOIN topics others ON others.created_at < topics.created_at").where("topics.id % 10 = 0").count)
end
