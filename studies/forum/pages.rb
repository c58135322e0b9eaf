# frozen_string_literal: true

# The pages that some studies add to their copy of the forum, as an initializer.
# Each gives the same answer in two ways: the advised one if ADVICE is set.
class StudyPages
  def call(env)
    request = ActionDispatch::Request.new(env)
    [200, {"content-type" => "application/json"}, [JSON.generate(public_send(request.path_parameters.fetch(:page), request))]]
  end

  # Both ways send the same queries, so they differ only in the finder.
  def finders(_request)
    (1..40).map { |number| (advised? ? User.find_by(login: "user#{number}") : User.find_by_login("user#{number}")).id }
  end

  def busiest(_request)
    query = proc { Post.group(:user_id).order(Arel.sql("COUNT(*) DESC"), :user_id).limit(10).count }
    advised? ? Rails.cache.fetch("busiest", &query) : query.call
  end

  def walk(_request) = (advised? ? Post.find_each : Post.all).sum { |post| post.body.size }

  def columns(request)
    posts = casting_on_read { Post.order(:id).limit(500).to_a }
    names = request.GET["read"]&.split(",") || Post.column_names
    posts.sum { |post| names.count { |name| post[name] } }
  end

  private

  def advised? = ENV.key?("ADVICE")

  # Active Record casts a text when its attribute is first read, so the driver need not.
  def casting_on_read
    return yield unless advised?

    options = Post.lease_connection.raw_connection.query_options
    options[:cast] = false
    yield
  ensure
    options&.store(:cast, true)
  end
end

Rails.application.routes.append { get "/studies/:page", to: StudyPages.new, constraints: {page: /finders|busiest|walk|columns/} }
